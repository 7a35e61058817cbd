#include "offline/batch_judge.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "validate/judge.h"
#include "validate/unknown_kind.h"

namespace kfast {
namespace {

bool names_kind(const std::vector<std::string>& list, const Object& object) {
  return std::ranges::any_of(list, [&](const std::string& entry) {
    return is_one_of(to_lower(entry), {to_lower(object.kind),
                                       to_lower(fmt::format("{}/{}", object.api_version, object.kind))});
  });
}

class BatchJudge {
 public:
  explicit BatchJudge(const Criteria& criteria)
      : criteria_(criteria), known_(criteria.known), options_(criteria.options) {}

  bool waits_for_crd(const Object& object) { return kind_of(object).may_have_crd; }

  Verdicts run(const Batch& batch) {
    Verdicts verdicts{options_.warnings_as_errors, options_.every_verdict, criteria_.ignored};
    verdicts.add_all(batch.objects, batch.remarks, std::bind_front(&BatchJudge::judge, this));
    if (!batch.is_empty()) verdicts.file = batch.source->file();
    return verdicts;
  }

 private:
  struct Kind {
    std::string_view api_version;
    std::string_view name;
    std::optional<Judge> judge;
    bool is_rejected = false;
    bool is_skipped = false;
    bool may_have_crd = false;
  };

  // A batch has few kinds, and this list needs no lock.
  const Kind& kind_of(const Object& object) {
    for (const Kind& kind : kinds_) {
      if (is_same_name(kind.name, object.kind) && is_same_name(kind.api_version, object.api_version))
        return kind;
    }
    Kind& kind = kinds_.emplace_back(Kind{object.api_version, object.kind});
    kind.is_rejected = names_kind(options_.reject, object);
    kind.is_skipped = !kind.is_rejected && names_kind(options_.skip, object);
    if (kind.is_rejected || kind.is_skipped) return kind;
    const Resource* resource = known_.resources.find(object.api_version, object.kind);
    const KindSchema* schema =
        resource == nullptr ? nullptr : known_.schemas.find(object.api_version, object.kind);
    if (schema != nullptr) kind.judge.emplace(*resource, *schema, criteria_.release);
    kind.may_have_crd = schema == nullptr ? contains(object.group(), ".") : schema->is_custom;
    kind.is_skipped =
        schema == nullptr && options_.ignore_missing_schemas && may_exist_elsewhere(object, known_.resources);
    return kind;
  }

  bool judge(const Object& object, std::vector<Finding>& findings) {
    const Kind& kind = kind_of(object);
    if (kind.is_skipped) {
      findings.clear();
    } else if (kind.is_rejected) {
      findings.push_back(
          object.finding(Severity::error, Rule::rejected_kind, "", "this kind is prohibited by --reject"));
    } else if (!kind.judge) {
      findings.push_back(unknown_kind(object, known_.resources,
                                      "give its CRD with --crds, or use --ignore-missing-schemas"));
    } else {
      for (Finding& finding : kind.judge->check(object, object.root)) findings.push_back(std::move(finding));
      check_ignore_annotation(object, findings);
    }
    return !kind.is_skipped;
  }

  const Criteria& criteria_;
  KnownKinds& known_;
  const ValidateOptions& options_;
  std::vector<Kind> kinds_;
};

}  // namespace

Verdicts judge_batch(const Batch& batch, const Criteria& criteria) { return BatchJudge(criteria).run(batch); }

std::optional<Verdicts> judge_builtin_batch(const Batch& batch, const Criteria& criteria) {
  BatchJudge judge(criteria);
  if (std::ranges::any_of(batch.objects, [&](const Object& object) { return judge.waits_for_crd(object); })) {
    return std::nullopt;
  }
  return judge.run(batch);
}

}  // namespace kfast
