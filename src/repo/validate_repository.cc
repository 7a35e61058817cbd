#include "repo/validate_repository.h"

#include <set>

#include "base/pipeline.h"
#include "base/text.h"
#include "repo/merged_verdicts.h"
#include "repo/repository_kinds.h"
#include "repo/set_judge.h"

namespace kfast::repo {
namespace {

Finding note_on_undefined_kinds(const std::string& folder, const std::map<std::string, std::size_t>& counts) {
  constexpr std::size_t kMostNamed = 20;
  std::size_t total = 0;
  std::vector<std::string> names;
  for (const auto& [kind, count] : counts) {
    total += count;
    if (names.size() < kMostNamed) names.push_back(kind);
  }
  if (counts.size() > kMostNamed) names.push_back(fmt::format("and {} more", counts.size() - kMostNamed));
  return {.severity = Severity::note,
          .location = {folder},
          .message = fmt::format("skipped {} with no CRD in the repository: {}", counted(total, "object"),
                                 join(names, ", ")),
          .hint = "to check them, give their CRDs with --crds or --schemas",
          .rule = id_of(Rule::not_checked)};
}

class RepositoryValidation {
 public:
  RepositoryValidation(const Repository& repository, const Criteria& criteria)
      : repository_(repository),
        criteria_(criteria),
        merged_(criteria.options),
        other_files_(repository.other_files) {}

  Result<> judge(const Selector& selector, CrdFiles& crd_files) {
    using Job = std::pair<const ManifestSet*, KnownKinds*>;
    ValidateOptions options = criteria_.options;
    options.every_verdict = true;
    options.warnings_as_errors = false;
    if (Result<> loaded = crd_files.load(kinds_in(repository_), criteria_.given, criteria_.known); !loaded)
      return loaded;
    RepositoryKinds kinds(repository_, criteria_, crd_files);
    std::vector<Job> jobs;
    for (const ManifestSet& set : repository_.sets) {
      const Result<KnownKinds*> known =
          set.kind == ManifestSet::Kind::unbuilt ? &criteria_.known : kinds.kinds_for(set);
      if (!known) return pass_on(known);
      jobs.emplace_back(&set, *known);
    }
    std::size_t taken = 0;
    std::size_t delivered = 0;
    Pipeline<Job, JudgedSet>(
        [&] { return taken < jobs.size() ? std::optional(jobs[taken++]) : std::nullopt; },
        [&](Job job) {
          return judge_set(*job.first, selector,
                           {options, *job.second, criteria_.release, criteria_.ignored, criteria_.given});
        },
        [&](JudgedSet judged) { take(*jobs[delivered++].first, std::move(judged)); })
        .run();
    return {};
  }

  ValidateSummary tell(const std::function<void(const Verdict&)>& on_verdict) {
    for (const Finding& warning : repository_.warnings) add_remark(warning);
    const std::string& folder = criteria_.options.repository;
    if (!undefined_kinds_.empty()) add_remark(note_on_undefined_kinds(folder, undefined_kinds_));
    for (const Verdict& verdict : merged_.all()) on_verdict(verdict);
    if (criteria_.options.lists_other_files) list_other_files(on_verdict);
    ValidateSummary summary = merged_.counts();
    summary.other_files = other_files_.size();
    return summary;
  }

 private:
  void take(const ManifestSet& set, JudgedSet judged) {
    for (std::string& file : judged.fragment_files)
      other_files_.push_back({std::move(file), Reason::fragment});
    for (const std::string& kind : judged.undefined_kinds) ++undefined_kinds_[kind];
    // These sets come last. Their syntax error may be the very one that stopped a build.
    if (set.kind == ManifestSet::Kind::unbuilt)
      std::erase_if(judged.verdicts,
                    [this](const Verdict& one) { return merged_.has_build_fault_in(one.location.file); });
    merged_.add(std::move(judged.verdicts));
  }

  void add_remark(const Finding& remark) {
    if (!criteria_.ignored.covers(remark)) merged_.add({{.location = remark.location, .findings = {remark}}});
  }

  void list_other_files(const std::function<void(const Verdict&)>& on_verdict) {
    std::ranges::sort(other_files_, {}, &OtherFile::path);
    for (const auto& [path, reason] : other_files_) {
      const Finding note{.severity = Severity::note,
                         .location = {path},
                         .message = fmt::format("not a manifest: {}", describe(reason)),
                         .rule = id_of(Rule::not_checked)};
      on_verdict({.location = note.location, .findings = {note}});
    }
  }

  const Repository& repository_;
  const Criteria& criteria_;
  MergedVerdicts merged_;
  std::vector<OtherFile> other_files_;
  std::map<std::string, std::size_t> undefined_kinds_;
};

}  // namespace

ValidateSummary validate_repository(const Repository& repository, const Selector& selector,
                                    const Criteria& criteria, CrdFiles& crd_files,
                                    const std::function<void(const Verdict&)>& on_verdict) {
  RepositoryValidation validation(repository, criteria);
  if (const Result<> judged = validation.judge(selector, crd_files); !judged)
    return {.error = judged.error().message};
  return validation.tell(on_verdict);
}

}  // namespace kfast::repo
