#include "kustomize/program.h"

#include <filesystem>

#include "base/process.h"
#include "base/rule.h"

namespace kfast::kustomize {
namespace {

tl::expected<Rendering, Finding> run_builder(const std::string& program, const std::string& folder,
                                             const ProgramOptions& options) {
  const bool is_kubectl = std::filesystem::path(program).filename().string().starts_with("kubectl");
  // So that the folder's name cannot pass for a flag.
  Command command{
      {program, is_kubectl ? "kustomize" : "build", folder.starts_with('-') ? "./" + folder : folder}};
  if (!options.restricts_files) command.arguments.emplace_back("--load-restrictor=LoadRestrictionsNone");
  if (options.enables_helm) command.arguments.emplace_back("--enable-helm");
  if (!options.output_folder.empty()) command.arguments.push_back("--output=" + options.output_folder);
  command.stop = options.stop;
  auto built = run_command(command);
  if (!built) return tl::unexpected(Finding{.message = built.error().message});
  if (built->was_stopped) return tl::unexpected(Finding{.message = "interrupted"});
  if (built->exit_status == 0) return std::move(built->output);
  return tl::unexpected(
      Finding{.message = fmt::format("{} could not build the kustomization; its own message above says why",
                                     program)});
}

}  // namespace

tl::expected<Rendering, Finding> build_or_hand_over(const std::string& folder, const ProgramOptions& options,
                                                    const std::function<void(const Finding&)>& on_note) {
  if (!options.program.empty()) return run_builder(options.program, folder, options);
  auto built =
      Loader({.restricts_files = options.restricts_files, .has_absolute_names = folder.starts_with('/')})
          .build(folder);
  if (built) return std::move(*built);
  Finding finding = std::move(built.error().finding);
  if (built.error().kind == Fault::Kind::faulty) return tl::unexpected(std::move(finding));
  for (const char* program : {"kustomize", "kubectl"}) {
    if (!is_on_path(program)) continue;
    finding.severity = Severity::note;
    finding.rule = id_of(Rule::kustomization);
    finding.hint = fmt::format("so {} builds it all", program);
    on_note(finding);
    return run_builder(program, folder, options);
  }
  finding.hint = "this needs kustomize or kubectl on PATH; install one, or name it with --kustomize-program";
  return tl::unexpected(std::move(finding));
}

}  // namespace kfast::kustomize
