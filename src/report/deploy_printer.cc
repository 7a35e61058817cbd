#include "report/deploy_printer.h"

#include "base/text.h"
#include "report/review_text.h"

namespace kfast {
namespace {

struct ResultWording {
  std::string_view word;
  std::string_view sentence;
};

constexpr auto kResultWordings = std::to_array<ResultWording>({
    {"refused", "was not deployed"},
    {"forbidden-effect", "was not deployed, since --fail-on forbids it"},
    {"planned", "was not deployed, since this is a dry run"},
    {"deployed", "is deployed"},
    {"deployed-with-errors", "is deployed, but the run failed afterwards"},
    {"unchanged", "failed before any member was changed"},
    {"rolled-back", "failed, and was rolled back"},
    {"partly-rolled-back", "failed, and was rolled back only in part"},
    {"unfinished", "failed, and was left as it is; deploying again finishes the job"},
});

}  // namespace

std::string_view word_for(DeployResult result) {
  return kResultWordings[static_cast<std::size_t>(result)].word;
}

DeployPrinter::DeployPrinter(Output& output, std::string set_name, bool is_dry_run)
    : output_(output),
      set_name_(std::move(set_name)),
      is_dry_run_(is_dry_run),
      lines_(*OutcomePrinter::create({})) {}

void DeployPrinter::print_plan(const review::Review& review) {
  if (is_dry_run_) return print_review(output_, review);
  for (const std::string& line : review_totals(review))
    output_.write(output_.paint(Colour::bold, line) + "\n");
  output_.flush();
}

void DeployPrinter::print_phase(const std::string& title) {
  output_.write(output_.paint(Colour::cyan, fmt::format("[{}]", title)) + "\n");
  output_.flush();
}

void DeployPrinter::print_outcome(const Outcome& outcome) {
  ++counts_[outcome.action];
  if (!is_dry_run_ && outcome.action != Outcome::Action::unchanged) lines_.print(output_, outcome);
}

void DeployPrinter::print_result(DeployResult result) {
  std::string line =
      fmt::format("{} {}", printable(set_name_), kResultWordings[static_cast<std::size_t>(result)].sentence);
  if (result == DeployResult::deployed) {
    std::vector<std::string> parts;
    parts.reserve(counts_.size());
    for (const auto& [action, count] : counts_)
      parts.push_back(fmt::format("{} {}", count, to_string(action)));
    line += fmt::format(" after {:.1f} s{}{}", std::chrono::duration<double>(Clock::now() - started_).count(),
                        parts.empty() ? "" : ": ", join(parts, ", "));
  }
  const bool is_good = result == DeployResult::deployed || result == DeployResult::planned;
  output_.write(fmt::format("{}{}\n", is_dry_run_ ? "\n" : "",
                            output_.paint(is_good ? Colour::green : Colour::red, "Result: " + line + ".")));
}

}  // namespace kfast
