#include "repo/set_judge.h"

#include "base/spelling.h"
#include "base/text.h"
#include "offline/batch_judge.h"
#include "repo/admission_doubt.h"
#include "repo/batches.h"
#include "repo/fragments.h"
#include "repo/stand_in_search.h"
#include "validate/encrypted.h"
#include "validate/unknown_kind.h"

namespace kfast::repo {
namespace {

// The built-in kind whose group this object's is a slip of the pen for, as `networking.k8.io` is.
const Resource* misspelt_group(const Object& object, const Resources& known) {
  if (object.group().ends_with("x-k8s.io")) return nullptr;
  const auto found = std::ranges::find_if(known.all(), [&](const Resource* one) {
    if (one->kind != object.kind || !is_builtin_group(one->group) || one->group == object.group())
      return false;
    const std::string_view group = one->group;
    return object.group() == fmt::format("{}.k8s.io", group.empty() ? "core" : group) ||
           !nearest_name(object.group(), {&group, 1}).empty();
  });
  return found == known.all().end() ? nullptr : *found;
}

class SetJudge {
 public:
  SetJudge(const ManifestSet& set, const Criteria& criteria) : set_(set), criteria_(criteria) {}

  JudgedSet judge(const Selector& selector) && {
    Batch batch = objects_where(set_.batch, [&](const Object& object) {
      return set_.kind != ManifestSet::Kind::unbuilt && selector.matches(object.root["metadata"]["labels"]) &&
             !sets_aside(object);
    });
    for (Object& object : batch.objects) fill_in(batch.arena, object);
    judged_.verdicts = judge_whole_input(batch, criteria_).kept;
    std::size_t index = 0;
    for (Verdict& verdict : judged_.verdicts) {
      if (verdict.kind.empty()) continue;
      revise(verdict, batch.objects[index], filled_[index]);
      ++index;
    }
    return std::move(judged_);
  }

 private:
  struct Filled {
    UnknownValues unknowns;
    std::set<std::string> doubtful_rules;
  };

  bool sets_aside(const Object& object) {
    if (set_.kind != ManifestSet::Kind::loose || !is_fragment(object, set_, criteria_)) return false;
    std::vector<std::string>& files = judged_.fragment_files;
    if (files.empty() || files.back() != object.source->file()) files.push_back(object.source->file());
    return true;
  }

  void fill_in(Arena& arena, Object& object) {
    const Resource* resource = criteria_.known.resources.find(object.api_version, object.kind);
    const KindSchema* schema =
        resource == nullptr ? nullptr : criteria_.known.schemas.find(object.api_version, object.kind);
    UnknownValues unknowns(arena, placeholders_, object, schema);
    if (schema != nullptr && !unknowns.all.empty())
      improve_stand_ins(unknowns, object, Judge(*resource, *schema, criteria_.release));
    AdmissionDoubt doubt = admission_doubt(object, unknowns);
    doubtful_rules_.merge(doubt.for_its_set);
    object.root = unknowns.filled_root(arena);
    filled_.push_back({std::move(unknowns), std::move(doubt.for_itself)});
  }

  void revise(Verdict& verdict, const Object& object, const Filled& filled) {
    const auto unknown = std::ranges::find_if(verdict.findings, [](const Finding& one) {
      return one.rule == id_of(Rule::unknown_kind) || one.rule == id_of(Rule::removed_api);
    });
    if (unknown != verdict.findings.end() && excuses_unknown_kind(object, *unknown)) {
      verdict.findings.clear();
      verdict.status = Verdict::Status::skipped;
    }
    std::erase_if(verdict.findings, [&](const Finding& one) {
      return doubtful_rules_.contains(one.rule) || filled.doubtful_rules.contains(one.rule) ||
             filled.unknowns.excuses(one);
    });
    for (Finding& finding : verdict.findings) {
      for (std::string* text :
           {&finding.name, &finding.namespace_name, &finding.field, &finding.message, &finding.hint})
        show(*text, object);
    }
    show(verdict.name, object);
    show(verdict.namespace_name, object);
  }

  // What looks like a variable in a Secret may be a part of its value.
  void show(std::string& text, const Object& object) const {
    placeholders_.restore(text);
    if (object.may_be_secret() && contains(text, "${")) text = object.mask->text(text);
  }

  bool excuses_unknown_kind(const Object& object, Finding& finding) {
    const auto is_unknown = [](std::string_view text) { return has_variable(text) || has_ciphertext(text); };
    if (is_unknown(object.api_version) || is_unknown(object.kind)) return true;
    const Resources& known = criteria_.known.resources;
    if (const Resource* meant = misspelt_group(object, known)) {
      finding.hint = fmt::format("use apiVersion {}", meant->api_version());
      return false;
    }
    // The repository's own CRD says which versions there are.
    if (!may_exist_elsewhere(object, known) || known.find_preferred(object.group(), object.kind) != nullptr)
      return false;
    judged_.undefined_kinds.push_back(
        object.may_be_secret() ? finding.kind
                               : shortened(fmt::format("{}.{}", object.kind, object.group()), 200));
    return true;
  }

  const ManifestSet& set_;
  const Criteria& criteria_;
  Placeholders placeholders_;
  std::vector<Filled> filled_;
  std::set<std::string> doubtful_rules_;
  JudgedSet judged_;
};

}  // namespace

JudgedSet judge_set(const ManifestSet& set, const Selector& selector, const Criteria& criteria) {
  return SetJudge(set, criteria).judge(selector);
}

}  // namespace kfast::repo
