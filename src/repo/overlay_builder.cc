#include "repo/overlay_builder.h"

#include "repo/batches.h"
#include "repo/deployments.h"
#include "value/edit.h"

namespace kfast::repo {
namespace {

OverlayBuilder::Built failed_build(kustomize::Fault fault, const std::string& name) {
  Finding& finding = fault.finding;
  const bool is_unchecked = fault.kind == kustomize::Fault::Kind::needs_program;
  finding.rule = id_of(is_unchecked ? Rule::not_checked : Rule::kustomization);
  finding.overlay = name;
  finding.overlay_count = 1;
  if (finding.location.file.empty()) finding.location.file = name;
  if (is_unchecked) {
    finding.severity = Severity::warning;
    finding.message = "not checked: " + finding.message;
    finding.hint = "only kustomize can build it; --kustomize-program allows that";
  }
  OverlayBuilder::Built built{parse_chunks({{.start = {name}, .remark = std::move(finding)}}),
                              is_unchecked ? BuildStatus::needs_program : BuildStatus::faulty};
  built.batches[0].remarks[0].hides_objects = is_unchecked;
  return built;
}

}  // namespace

OverlayBuilder::OverlayBuilder(const std::string& root, bool has_absolute_names,
                               kustomize::ProgramOptions options)
    : loader_({false, root, has_absolute_names}),
      restricted_loader_({true, root, has_absolute_names}),
      options_(std::move(options)) {}

OverlayBuilder::Built OverlayBuilder::build(const std::string& folder) const {
  if (!options_.program.empty()) return handed_over(folder);
  Outcome outcome = loader_.build(folder);
  const bool needs_program = !outcome && outcome.error().kind == kustomize::Fault::Kind::needs_program;
  return needs_program && options_.enables_helm ? handed_over(folder) : taken(std::move(outcome), folder);
}

OverlayBuilder::Built OverlayBuilder::build_restricted(const std::string& folder) const {
  return taken(restricted_loader_.build(folder), folder);
}

OverlayBuilder::Built OverlayBuilder::build_changed(Arena& arena, const std::string& folder,
                                                    const std::vector<std::string>& paths,
                                                    Value changes) const {
  std::vector<Value> entries;
  entries.reserve(paths.size());
  for (const std::string& path : paths) entries.push_back(path_entry(arena, path));
  const Value kustomization = with(arena, changes, "resources", Value::of_list(arena, entries));
  return taken(loader_.build_given(kustomization, loader_.name_of(folder + "/kustomization.yaml")), folder);
}

OverlayBuilder::Built OverlayBuilder::taken(Outcome outcome, const std::string& folder) const {
  const std::string name = loader_.name_of(folder);
  if (!outcome) return failed_build(std::move(outcome.error()), name);
  return {parse_chunks(kustomize::chunks_of(std::move(*outcome), name))};
}

OverlayBuilder::Built OverlayBuilder::handed_over(const std::string& folder) const {
  const std::string name = loader_.name_of(folder);
  auto rendering = kustomize::build_or_hand_over(name, options_, [](const Finding& /*note*/) {});
  if (!rendering) return failed_build({.finding = std::move(rendering.error())}, name);
  return {parse_chunks(kustomize::chunks_of(std::move(*rendering), name))};
}

}  // namespace kfast::repo
