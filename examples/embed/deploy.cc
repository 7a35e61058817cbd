// Validates manifests offline and, if all are valid, applies them to the kubeconfig's cluster.

#include <kfast/apply.h>
#include <kfast/validate.h>

#include <csignal>
#include <cstdio>

namespace {

void print(const kfast::Finding& finding) {
  std::fprintf(stderr, "%s:%s: %s: %s\n", finding.location.file.c_str(),
               std::to_string(finding.location.line).c_str(), finding.field.c_str(), finding.message.c_str());
}

bool is_valid(const kfast::Input& input) {
  const auto summary = kfast::validate({.input = input}, [](const kfast::Verdict& verdict) {
    for (const kfast::Finding& finding : verdict.findings) print(finding);
  });
  if (!summary.error.empty()) std::fprintf(stderr, "%s\n", summary.error.c_str());
  std::printf("%zu valid, %zu invalid\n", summary.valid, summary.invalid);
  return summary.error.empty() && summary.invalid == 0;
}

void print_outcome(const kfast::Outcome& outcome) {
  if (outcome.action == kfast::Outcome::Action::failed) return;
  const bool changed = outcome.action != kfast::Outcome::Action::unchanged;
  std::printf("%s %s: %s\n", outcome.kind.c_str(), outcome.name.c_str(), changed ? "written" : "unchanged");
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 2) {
    std::fputs("usage: deploy PATH...\n", stderr);
    return 2;
  }
  std::signal(SIGPIPE, SIG_IGN);
  const kfast::Input input{.paths = {arguments + 1, arguments + count}, .recursive = true};
  if (!is_valid(input)) return 1;
  return kfast::apply({.input = input}, {.on_outcome = print_outcome, .on_finding = print}).succeeded ? 0 : 1;
}
