#include "kustomize/input.h"

#include "base/rule.h"
#include "base/text.h"

namespace kfast::kustomize {
namespace {

std::vector<Chunk> chunks_of_build(Build build) {
  // Several, so that all cores can judge them.
  constexpr std::size_t kObjectsToAChunk = 64;
  const auto built = std::make_shared<const BuiltObjects>(
      BuiltObjects{std::move(build.objects), std::move(build.source), std::move(build.memory),
                   std::move(build.copied_secrets)});
  std::vector<Chunk> chunks;
  for (std::span<const Value> rest = built->roots; !rest.empty();
       rest = rest.subspan(chunks.back().roots.size())) {
    chunks.push_back({.start = {built->source->file()},
                      .built = built,
                      .roots = rest.first(std::min(rest.size(), kObjectsToAChunk))});
  }
  return chunks;
}

// A fault at a line is a finding. Anything else means that there was no input to read.
Chunk chunk_of_failure(Finding fault, const InputFile& file) {
  if (fault.location.line > 0 && fault.rule == id_of(Rule::kustomization)) {
    fault.overlay = folder_name(file.path);
    fault.overlay_count = 1;
    return {.start = {file.name()}, .remark = std::move(fault)};
  }
  const std::string place = fault.location.file.empty() ? file.name() : to_string(fault.location);
  return {.failure =
              fmt::format("{}: {}{}{}", place, fault.message, fault.hint.empty() ? "" : "; ", fault.hint)};
}

std::vector<Chunk> build_input(const InputFile& file, const ProgramOptions& options) {
  std::vector<Chunk> chunks;
  const auto tell = [&](const Finding& note) { chunks.push_back({.start = {file.name()}, .remark = note}); };
  auto rendering = build_or_hand_over(file.path, options, tell);
  if (rendering) {
    std::ranges::move(chunks_of(std::move(*rendering), file.name()), std::back_inserter(chunks));
  } else {
    chunks.push_back(chunk_of_failure(std::move(rendering.error()), file));
  }
  return chunks;
}

}  // namespace

Result<ProgramOptions> program_options(const Input& input) {
  if (!is_one_of(input.load_restrictor, {"", "LoadRestrictionsRootOnly", "LoadRestrictionsNone"}))
    return fail("--load-restrictor takes LoadRestrictionsRootOnly or LoadRestrictionsNone");
  return ProgramOptions{.restricts_files = input.load_restrictor != "LoadRestrictionsNone",
                        .enables_helm = input.enable_helm,
                        .program = input.kustomize_program};
}

Result<std::vector<InputFile>> expand_input(const Input& input) {
  Result<std::vector<InputFile>> files = expand_paths(input);
  if (!files || input.kustomization.empty()) return files;
  const Result<ProgramOptions> options = program_options(input);
  if (!options) return pass_on(options);
  InputFile& folder = files->front();
  folder.build = [file = folder, options = *options](const std::stop_token& stop) mutable {
    options.stop = stop;
    return build_input(file, options);
  };
  return files;
}

std::vector<Chunk> chunks_of(Rendering rendering, const std::string& folder) {
  if (auto* build = std::get_if<Build>(&rendering)) return chunks_of_build(std::move(*build));
  return split_text(folder, std::move(std::get<std::string>(rendering)));
}

}  // namespace kfast::kustomize
