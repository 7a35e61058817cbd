#include "offline/batch_judge.h"

#include <algorithm>

#include "base/text.h"
#include "validate/encrypted.h"
#include "validate/unknown_kind.h"

namespace kfast {
namespace {

bool names_kind(const std::vector<std::string>& list, const Object& object) {
  return std::ranges::any_of(list, [&](const std::string& entry) {
    return is_one_of(to_lower(entry), {to_lower(object.kind),
                                       to_lower(fmt::format("{}/{}", object.api_version, object.kind))});
  });
}

// An unknown kind may be made for SOPS, unless it is encrypted itself.
std::optional<Finding> refusal_of_ciphertext(const Object& object, const std::optional<Judge>& judge) {
  if (!judge && !has_ciphertext(object.kind)) return std::nullopt;
  return refuse_if_encrypted(object, judge ? &judge->schema() : nullptr);
}

}  // namespace

bool BatchJudge::has_custom_kinds() {
  return std::ranges::any_of(batch_.objects,
                             [&](const Object& object) { return kind_of(object).may_have_crd; });
}

bool BatchJudge::lacks_a_crd() {
  return has_custom_kinds() && std::ranges::any_of(batch_.objects, [&](const Object& object) {
           const Kind& kind = kind_of(object);
           return kind.may_have_crd && !kind.judge && !kind.is_skipped;
         });
}

// A batch has few kinds, and this list needs no lock.
const BatchJudge::Kind& BatchJudge::kind_of(const Object& object) {
  for (const Kind& kind : kinds_) {
    if (is_same_name(kind.name, object.kind) && is_same_name(kind.api_version, object.api_version))
      return kind;
  }
  const ValidateOptions& options = criteria_.options;
  KnownKinds& known = criteria_.known;
  Kind& kind = kinds_.emplace_back(Kind{object.api_version, object.kind});
  kind.is_rejected = names_kind(options.reject, object);
  kind.is_skipped = !kind.is_rejected && names_kind(options.skip, object);
  if (kind.is_rejected || kind.is_skipped) return kind;
  const Resource* resource = known.resources.find(object.api_version, object.kind);
  const KindSchema* schema =
      resource == nullptr ? nullptr : known.schemas.find(object.api_version, object.kind);
  if (schema != nullptr) kind.judge.emplace(*resource, *schema, criteria_.release);
  kind.may_have_crd = schema == nullptr ? contains(object.group(), ".") : schema->is_custom;
  kind.is_skipped =
      schema == nullptr && options.ignore_missing_schemas && may_exist_elsewhere(object, known.resources);
  return kind;
}

// `check(object, judge)` gives the findings for an object of a known kind.
template <class Check>
Verdicts BatchJudge::verdicts_by(Check check) {
  Verdicts verdicts{criteria_.options.warnings_as_errors, criteria_.options.every_verdict, criteria_.ignored};
  verdicts.add_all(batch_.objects, batch_.remarks, [&](const Object& object, std::vector<Finding>& findings) {
    const Kind& kind = kind_of(object);
    if (kind.is_skipped) {
      findings.clear();
    } else if (kind.is_rejected) {
      findings.push_back(
          object.finding(Severity::error, Rule::rejected_kind, "", "this kind is prohibited by --reject"));
    } else if (auto encrypted = refusal_of_ciphertext(object, kind.judge)) {
      findings.push_back(std::move(*encrypted));
    } else if (!kind.judge) {
      findings.push_back(unknown_kind(object, criteria_.known.resources,
                                      "give its CRD with --crds, or use --ignore-missing-schemas"));
    } else {
      for (Finding& finding : check(object, *kind.judge)) findings.push_back(std::move(finding));
      check_ignore_annotation(object, findings);
    }
    return !kind.is_skipped;
  });
  if (!batch_.is_empty()) verdicts.file = batch_.source->file();
  return verdicts;
}

Verdicts BatchJudge::judge() {
  return verdicts_by(
      [](const Object& object, const Judge& rules) { return rules.check(object, object.root); });
}

void BatchJudge::admit(const InputAdmission& admission, std::span<const admission::Stage> stages) {
  admitted_.resize(batch_.objects.size());
  for (std::size_t index = 0; index < admitted_.size(); ++index) {
    const Object& object = batch_.objects[index];
    if (const Kind& kind = kind_of(object); kind.judge)
      admitted_[index].charge =
          admission.judge(object, *kind.judge, stages[index], admitted_[index].findings);
  }
}

Verdicts BatchJudge::charge(InputAdmission& admission) {
  return verdicts_by([&](const Object& object, const Judge& /*rules*/) {
    Admitted& admitted = admitted_[&object - batch_.objects.data()];
    admission.charge(object, admitted.charge, admitted.findings);
    return std::move(admitted.findings);
  });
}

Verdicts judge_whole_input(const Batch& batch, const Criteria& criteria) {
  BatchJudge judge(batch, criteria);
  Survey survey;
  survey.add(batch.objects, criteria.default_namespace());
  if (!criteria.always_needs_admission() && !survey.has_rules && !survey.has_webhooks &&
      !survey.misses_a_key())
    return judge.judge();
  InputAdmission admission(criteria, survey);
  const std::vector<admission::Stage> stages = admission.gather(batch.objects);
  admission.complete();
  judge.admit(admission, stages);
  return judge.charge(admission);
}

}  // namespace kfast
