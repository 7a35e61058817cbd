#include "offline/load_kinds.h"

#include <filesystem>

#include "admission/setting_kinds.h"
#include "cluster/download.h"
#include "schema/beta_kinds.h"
#include "schema/openapi_folder.h"
#include "validate/gates.h"

namespace kfast {
namespace {

Result<std::optional<int>> chosen_minor(std::string_view version) {
  // "master" is what kubeconform calls its newest.
  if (version.empty() || version == "master") return std::nullopt;
  const Result<int> minor = parse_minor_version(version);
  if (!minor) return pass_on(minor);
  return *minor;
}

Result<> load_schema_folder(const std::string& folder, std::optional<int> minor, KnownKinds& known) {
  const std::string path = fmt::format("{}/{}", folder, kBundleFileName);
  if (std::error_code ignored;
      std::filesystem::is_directory(folder, ignored) && !std::filesystem::exists(path, ignored)) {
    Result<std::vector<JsonDocument>> documents = read_openapi_folder(folder);
    if (!documents) return pass_on(documents);
    known.minor = minor ? *minor : minor_version_of(*documents).value_or(kDefaultMinor);
    add_openapi_documents(std::move(*documents), known);
    return {};
  }
  Result<JsonDocument> bundle = read_bundle(path);
  if (!bundle) return pass_on(bundle);
  const auto exported = minor ? minor : chosen_minor((*bundle)["kubernetesVersion"].text());
  if (!exported) return pass_on(exported);
  known.minor = exported->value_or(kDefaultMinor);
  known.add_bundle(std::move(*bundle));
  return {};
}

Result<> load_builtin(int minor, const StatedGates& gates, KnownKinds& known) {
  if (minor < kOldestMinor || minor > kNewestMinor) {
    return fail(
        "the schemas of 1.{} to 1.{} are built in; for 1.{}, give --schemas a folder from kfast schemas "
        "export, "
        "or one with its OpenAPI v3 documents",
        kOldestMinor, kNewestMinor, minor);
  }
  known.minor = minor;
  known.use_builtin(minor);
  for (std::size_t index = 0; index < kGateCount; ++index) {
    if (gates.on[index]) add_beta_kinds(kGates[index].name, known);
  }
  return {};
}

}  // namespace

Result<Release> load_release(const ValidateOptions& options, KnownKinds& known) {
  const Result<StatedGates> gates = StatedGates::parse(options.feature_gates);
  if (!gates) return pass_on(gates);
  const Result<std::optional<int>> minor = chosen_minor(options.kubernetes_version);
  if (!minor) return pass_on(minor);
  const Result<> loaded = options.schemas.empty()
                              ? load_builtin(minor->value_or(kDefaultMinor), *gates, known)
                              : load_schema_folder(options.schemas, *minor, known);
  if (!loaded) return pass_on(loaded);
  Release release(known.minor, *gates);
  release.may_be_emulated = options.schemas.empty();
  return release;
}

Result<Manifests> load_given(const ValidateOptions& options) {
  std::vector<std::string> paths = options.given;
  const std::string exported = fmt::format("{}/{}", options.schemas, admission::kSettingsFileName);
  if (std::error_code ignored; !options.schemas.empty() && std::filesystem::exists(exported, ignored))
    paths.insert(paths.begin(), exported);
  Result<std::vector<InputFile>> files = expand_side_input("--given", paths);
  if (!files) return pass_on(files);
  Result<Manifests> given = read_side_input("--given", std::move(*files));
  if (!given) return given;
  if (!given->empty_pipes.empty())
    return fail("--given: the pipe {} held no object; check whether the command that writes to it failed",
                given->empty_pipes[0]);
  return given;
}

Result<std::vector<InputFile>> expand_side_input(std::string_view flag,
                                                 const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  auto files = expand_paths({.paths = paths, .recursive = true});
  return files ? files : fail("{}: {}", flag, files.error().message);
}

Result<Manifests> read_side_input(std::string_view flag, std::vector<InputFile> files) {
  if (files.empty()) return Manifests();
  ChunkReader chunks(std::move(files), download);
  Manifests manifests = read_manifests(chunks, {}, AfterFault::read_on);
  if (const Result<> checked = check_side_input(flag, manifests.remarks); !checked) return pass_on(checked);
  return manifests;
}

Result<> check_side_input(std::string_view flag, std::span<const Batch::Remark> remarks) {
  for (const Batch::Remark& remark : remarks) {
    const Finding& fault = remark.finding;
    // Such a folder often holds a kustomization or a chart's files too.
    if (fault.severity == Severity::error && remark.damage != Batch::Remark::Damage::not_an_object) {
      return fail("{}: {}{}{}", flag, to_string(fault.location), fault.location.file.empty() ? "" : ": ",
                  fault.message);
    }
  }
  return {};
}

}  // namespace kfast
