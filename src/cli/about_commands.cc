#include "cli/manual.h"
#include "schema/release.h"

namespace kfast::cli {
namespace {

class VersionCommand : public Command {
 public:
  Usage usage() override {
    return {.name = "version",
            .summary = "Print kfast's version",
            .examples = "kfast version",
            .flags = {{"client", 0, &is_client_only_, "",
                       "Taken for kubectl's sake; no server is asked either way"}},
            .instead_of_arguments = "it takes none"};
  }

  Result<int> run(Console& console) override {
    console.out.write(fmt::format("kfast {} (Kubernetes 1.{} to 1.{} built in)\n", KFAST_VERSION,
                                  kOldestMinor, kNewestMinor));
    return 0;
  }

 private:
  bool is_client_only_ = true;
};

class CompletionCommand : public Command {
 public:
  Usage usage() override {
    return {"completion",
            "Print shell completion, or the man page",
            "source <(kfast completion bash)\n"
            "kfast completion zsh > ~/.zsh/functions/_kfast\n"
            "kfast completion man | man -l -",
            {},
            &targets_,
            "bash|zsh|man"};
  }

  Result<int> run(Console& console) override {
    const std::string target = targets_.size() == 1 ? targets_[0] : "";
    const auto write = target == "bash"  ? bash_completion
                       : target == "zsh" ? zsh_completion
                       : target == "man" ? man_page
                                         : nullptr;
    if (write == nullptr) return fail("say what to print: bash, zsh or man");
    const Commands commands = all_commands();
    console.out.write(write(usages_of(commands)));
    return 0;
  }

 private:
  std::vector<std::string> targets_;
};

}  // namespace

std::unique_ptr<Command> version_command() { return std::make_unique<VersionCommand>(); }
std::unique_ptr<Command> completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace kfast::cli
