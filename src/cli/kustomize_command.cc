#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "kustomize/output.h"
#include "kustomize/program.h"
#include "report/finding_text.h"

namespace kfast::cli {
namespace {

class KustomizeCommand : public Command {
 public:
  Usage usage() override {
    constexpr std::string_view kOwnProgram = "run kustomize itself for that";
    return {"kustomize",
            "Build a kustomization and print its objects",
            "kfast kustomize overlays/production\n"
            "kfast kustomize --enable-helm -o rendered.yaml",
            {
                {"output", 'o', &output_, "FILE",
                 "Write to this file, or into this folder a file for each object"},
                {"load-restrictor", 0, &restrictor_, "LoadRestrictionsRootOnly|LoadRestrictionsNone",
                 "Whether a kustomization may read files outside its folder"},
                {"enable-helm", 0, &options_.enables_helm, "", "Let kustomize or kubectl render helmCharts"},
                {"kustomize-program", 0, &options_.program, "FILE", "Build with this kustomize or kubectl"},
                {"enable-alpha-plugins", 0, Flag::Lacking(), "", kOwnProgram},
                {"helm-command", 0, Flag::Lacking(), "FILE", kOwnProgram},
            },
            &folders_,
            "[DIR]"};
  }

  Result<int> run(Console& console) override {
    if (folders_.size() > 1)
      return fail("name one folder to build, as in: kfast kustomize overlays/production");
    options_.restricts_files = restrictor_ != "LoadRestrictionsNone";
    std::error_code ignored;
    const bool writes_folder = std::filesystem::is_directory(output_, ignored);
    if (writes_folder) options_.output_folder = output_;
    const auto tell = [&](const Finding& finding) {
      print_finding(console.err, finding);
      console.err.flush();
    };
    const auto rendering =
        kustomize::build_or_hand_over(folders_.empty() ? "." : folders_[0], options_, tell);
    if (!rendering) {
      tell(rendering.error());
      return 1;
    }
    const auto* build = std::get_if<kustomize::Build>(&*rendering);
    if (writes_folder)
      return build == nullptr ? 0 : kustomize::write_files(build->objects, output_).map([] { return 0; });
    std::string text;
    const auto write = [&](std::string_view piece) {
      if (output_.empty()) return console.out.write(piece);
      text += piece;
    };
    if (build == nullptr) {
      write(std::get<std::string>(*rendering));
    } else {
      kustomize::write_stream(build->objects, write);
    }
    return output_.empty() ? 0 : write_file(output_, text).map([] { return 0; });
  }

 private:
  kustomize::ProgramOptions options_;
  std::string output_;
  std::string restrictor_ = "LoadRestrictionsRootOnly";
  std::vector<std::string> folders_;
};

}  // namespace

std::unique_ptr<Command> kustomize_command() { return std::make_unique<KustomizeCommand>(); }

}  // namespace kfast::cli
