#include "offline/stream.h"

#include <atomic>
#include <deque>
#include <set>

#include "base/pipeline.h"
#include "manifest/rereader.h"
#include "offline/batch_judge.h"
#include "value/edit.h"

namespace kfast {
namespace {

// Past so many findings and verdicts, it takes less memory to judge the rest again.
constexpr std::size_t kMostHeldBack = 20'000;

class StreamValidation {
 public:
  StreamValidation(ChunkReader& chunks, const Selector& selector, const Criteria& criteria,
                   CrdFiles* crd_files, const std::function<void(const Verdict&)>& on_verdict)
      : input_(chunks),
        selector_(selector),
        criteria_(criteria),
        crd_files_(crd_files),
        on_verdict_(on_verdict) {
    for (const InputFile& file : chunks.files()) {
      if (file.is_pipe) empty_pipes_.insert(file.name());
    }
  }

  ValidateSummary run() {
    judges_at_once_ = !criteria_.always_needs_admission();
    pass<FirstLook>([this](std::size_t, Chunk chunk) { return look_at(std::move(chunk)); },
                    [this](FirstLook look) { take(std::move(look)); });
    if (crd_files_ != nullptr) {
      if (const Result<> loaded = crd_files_->load(wanted_, criteria_.given, criteria_.known); !loaded)
        return {.error = loaded.error().message};
    }
    criteria_.known.replace_crds(crds_);
    for (Part& part : parts_) {
      if (part.has_custom_kinds && (!crds_.empty() || crd_files_ != nullptr)) part.verdicts.reset();
    }
    needs_admission() ? judge_with_admission() : judge_the_rest();
    if (!input_.failure().empty()) summary_.error = input_.failure();
    if (summary_.error.empty()) warn_of_empty_pipes();
    return summary_;
  }

 private:
  // What is kept of a chunk.
  struct Part {
    std::optional<Verdicts> verdicts;
    bool has_custom_kinds = false;
    std::vector<admission::Stage> stages;
  };
  struct FirstLook {
    Batch batch;
    Survey survey;
    Part part;
  };

  // `work` gets each chunk with its number, and `deliver` the products in order.
  template <class Product, class Work>
  void pass(Work work, const std::function<void(Product)>& deliver) {
    using Job = std::pair<std::size_t, Chunk>;
    std::size_t count = 0;
    const auto next = [&]() -> std::optional<Job> {
      std::optional<Chunk> chunk = input_.next();
      return chunk ? std::optional(Job(count++, std::move(*chunk))) : std::nullopt;
    };
    Pipeline<Job, Product>(
        next, [&](Job job) { return work(job.first, std::move(job.second)); }, deliver)
        .run();
    input_.rewind();
  }

  [[nodiscard]] FirstLook look_at(Chunk chunk) const {
    FirstLook look{parse_chunk(std::move(chunk), selector_)};
    look.survey.add(look.batch.objects, criteria_.default_namespace());
    if (!judges_at_once_ || look.survey.has_rules) return look;
    BatchJudge judge(look.batch, criteria_);
    look.part.has_custom_kinds = judge.has_custom_kinds();
    if (!judge.lacks_a_crd()) look.part.verdicts = judge.judge();
    return look;
  }

  void take(FirstLook look) {
    for (const Object& object : look.batch.objects) {
      if (object.is_crd()) crds_.push_back(deep_copy(crd_memory_, object.root));
    }
    if (crd_files_ != nullptr) wanted_.add(look.batch.objects);
    survey_.add(look.survey);
    if (const std::optional<Verdicts>& verdicts = parts_.emplace_back(std::move(look.part)).verdicts) {
      for (const Verdict& verdict : verdicts->kept) held_back_ += 1 + verdict.findings.size();
    }
    if (survey_.has_rules || held_back_ > kMostHeldBack) judges_at_once_ = false;
  }

  bool needs_admission() {
    const auto may_have_error = [](const Part& part) {
      return !part.verdicts || part.verdicts->counts.invalid > 0;
    };
    return criteria_.always_needs_admission() || survey_.has_rules || survey_.misses_a_key() ||
           (survey_.has_webhooks && std::ranges::any_of(parts_, may_have_error));
  }

  void judge_the_rest() {
    if (std::ranges::all_of(parts_, [](const Part& part) { return part.verdicts.has_value(); })) {
      for (const Part& part : parts_) deliver(*part.verdicts);
      return;
    }
    const auto judge = [this](std::size_t index, Chunk chunk) {
      if (parts_[index].verdicts) return std::move(*parts_[index].verdicts);
      const Batch batch = parse_chunk(std::move(chunk), selector_);
      return BatchJudge(batch, criteria_).judge();
    };
    pass<Verdicts>(judge, [this](const Verdicts& judged) { deliver(judged); });
  }

  void judge_with_admission() {
    struct Admitted {
      Admitted(Batch parsed, const Criteria& criteria) : batch(std::move(parsed)), judge(batch, criteria) {}
      Batch batch;
      BatchJudge judge;
    };
    InputAdmission admission(criteria_, survey_);
    std::size_t gathered = 0;
    pass<Batch>(
        [this](std::size_t, Chunk chunk) { return parse_chunk(std::move(chunk), selector_); },
        [&](const Batch& batch) { parts_[gathered++] = {.stages = admission.gather(batch.objects)}; });
    admission.complete();
    const auto admit = [&](std::size_t index, Chunk chunk) {
      auto admitted = std::make_unique<Admitted>(parse_chunk(std::move(chunk), selector_), criteria_);
      // A file that changed in the meantime may have more objects.
      parts_[index].stages.resize(admitted->batch.objects.size(), admission::kAfterTheRun);
      admitted->judge.admit(admission, parts_[index].stages);
      return admitted;
    };
    pass<std::unique_ptr<Admitted>>(admit, [&](const std::unique_ptr<Admitted>& admitted) {
      deliver(admitted->judge.charge(admission));
    });
  }

  void deliver(const Verdicts& judged) {
    summary_.valid += judged.counts.valid;
    summary_.invalid += judged.counts.invalid;
    summary_.skipped += judged.counts.skipped;
    empty_pipes_.erase(judged.file);
    for (const Verdict& verdict : judged.kept) {
      if (verdict.kind.empty() &&
          std::ranges::count(verdict.findings, id_of(Rule::kustomization), &Finding::rule) > 0)
        summary_.error = "the kustomization could not be built";
      on_verdict_(verdict);
    }
  }

  void warn_of_empty_pipes() {
    Verdicts warnings{.warnings_as_errors = criteria_.options.warnings_as_errors,
                      .ignored = criteria_.ignored};
    for (const std::string& name : empty_pipes_) {
      warnings.add_input_warning({.severity = Severity::warning,
                                  .location = {name},
                                  .message = "there was no object to check in this pipe",
                                  .hint = "check whether the command that writes to it failed",
                                  .rule = id_of(Rule::incomplete_input)});
    }
    deliver(warnings);
  }

  Rereader input_;
  const Selector& selector_;
  const Criteria& criteria_;
  CrdFiles* crd_files_;
  WantedKinds wanted_;
  const std::function<void(const Verdict&)>& on_verdict_;
  std::atomic<bool> judges_at_once_ = true;
  std::deque<Part> parts_;
  std::size_t held_back_ = 0;
  Survey survey_;
  Arena crd_memory_;
  std::vector<Value> crds_;
  std::set<std::string> empty_pipes_;
  ValidateSummary summary_;
};

}  // namespace

ValidateSummary validate_stream(ChunkReader& chunks, const Selector& selector, const Criteria& criteria,
                                CrdFiles* crd_files, const std::function<void(const Verdict&)>& on_verdict) {
  return StreamValidation(chunks, selector, criteria, crd_files, on_verdict).run();
}

}  // namespace kfast
