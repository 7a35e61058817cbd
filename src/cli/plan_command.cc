#include "cli/cluster_command.h"
#include "cli/shared_flags.h"
#include "report/review_json.h"
#include "report/review_markdown.h"
#include "report/review_text.h"
#include "verbs/plan.h"

namespace kfast::cli {
namespace {

class PlanCommand : public ClusterCommand {
 public:
  Usage usage() override {
    ReviewOptions& to = options_;
    return {.name = "plan",
            .summary = "Say what would change and what that would do; exit 1 on any change",
            .examples =
                "kfast plan -R -f manifests/\n"
                "kfast plan shop -n shop -k overlays/production\n"
                "kfast plan --from-git origin/main --repo . -o markdown --fail-on data-loss",
            .flags = joined(
                {input_flags(to.checks.input),
                 {
                     {"from", 0, &to.from, "FILE",
                      "Compare with this file, folder or kustomization, and use no cluster"},
                     {"from-git", 0, &to.from_git, "REV", "The same with the input as it is in this commit"},
                     {"repo", 0, &to.checks.repository, "DIR",
                      "With either, plan each overlay of a repository that differs"},
                     {"output", 'o', &format_, "text|markdown|json", "The format of the plan"},
                 },
                 release_flags(to.deploy),
                 judging_flags(to.checks),
                 cluster_flags()}),
            .arguments = &names_,
            .arguments_name = "[NAME]",
            .error_status = 2};
  }

 private:
  [[nodiscard]] DryRun dry_run() const override { return DryRun::client; }

  Result<Ending> execute(const Run& run) override {
    if (names_.size() > 1 || (names_.size() == 1 && names_[0].empty()))
      return fail("plan takes the name of one ApplySet at most; name files with -f");
    if (!names_.empty()) options_.deploy.applyset = names_[0];
    review::Review review;
    Ending ending{review_input(run.caller, options_, review)};
    if (std::optional<Finding> fatal = find_forbidden_effects(review, options_.deploy.fail_on)) {
      run.caller.observer.on_finding(*fatal);
      review.findings.push_back(std::move(*fatal));
      ending.summary.succeeded = false;
    }
    run.status.clear();
    print(run.console.out, review);
    ending.status_if_succeeded =
        std::ranges::any_of(review.objects, &review::PlannedObject::is_a_change) ? 1 : 0;
    return ending;
  }

  void print(Output& output, const review::Review& review) const {
    if (format_ == "json") {
      print_review_as_json(output, review);
    } else if (format_ == "markdown") {
      output.write(review_as_markdown(review));
    } else if (review.is_complete || !review.objects.empty()) {
      print_review(output, review);
    }
  }

  ReviewOptions options_;
  std::vector<std::string> names_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> plan_command() { return std::make_unique<PlanCommand>(); }

}  // namespace kfast::cli
