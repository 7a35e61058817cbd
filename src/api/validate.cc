#include "kfast/validate.h"

#include <re2/re2.h>

#include "base/text.h"
#include "cluster/download.h"
#include "offline/stream.h"

namespace kfast {
namespace {

Result<> load_bundles(const ValidateOptions& options, KnownKinds& known) {
  std::optional<JsonDocument> exported;
  std::string version = options.kubernetes_version;
  if (!options.schemas.empty()) {
    auto bundle = read_bundle(fmt::format("{}/{}", options.schemas, kBundleFileName));
    if (!bundle) return pass_on(bundle);
    exported = std::move(*bundle);
    if (version.empty()) version = (*exported)["kubernetesVersion"].text();
  }
  // "master" is what kubeconform calls its newest.
  const Result<int> minor =
      version.empty() || version == "master" ? kDefaultMinor : parse_minor_version(version);
  if (!minor) return pass_on(minor);
  known.minor = *minor;
  if (!exported && (*minor < kOldestMinor || *minor > kNewestMinor)) {
    return fail("the schemas of 1.{} to 1.{} are built in; for {}, use kfast schemas export and --schemas",
                kOldestMinor, kNewestMinor, version);
  }
  exported ? known.add_bundle(std::move(*exported)) : known.use_builtin(*minor);
  return {};
}

Result<> load_crds(const std::vector<std::string>& paths, KnownKinds& known) {
  if (paths.empty()) return {};
  auto files = expand_paths({.paths = paths, .recursive = true});
  if (!files) return fail("--crds: {}", files.error().message);
  ChunkReader chunks(std::move(*files), download);
  const Manifests manifests = read_manifests(chunks, {}, AfterFault::read_on);
  for (const Batch::Remark& remark : manifests.remarks) {
    const Finding& fault = remark.finding;
    // A folder of CRDs often holds a kustomization or a chart's files too.
    if (fault.severity == Severity::error && remark.damage != Batch::Remark::Damage::not_an_object) {
      return fail("--crds: {}{}{}", to_string(fault.location), fault.location.file.empty() ? "" : ": ",
                  fault.message);
    }
  }
  for (const Object& object : manifests.objects) {
    if (object.is_crd()) known.add_crd(object.root);
  }
  return {};
}

Result<std::vector<InputFile>> files_to_validate(const ValidateOptions& options) {
  auto files = expand_paths(options.input);
  if (!files) return files;
  for (const std::string& pattern : options.ignore_filename_patterns) {
    const RE2 expression(pattern, RE2::Quiet);
    if (!expression.ok())
      return fail("--ignore-filename-pattern: {}; it takes a regular expression such as \\.json$, not a glob",
                  expression.error());
    std::erase_if(*files, [&](const InputFile& file) { return RE2::PartialMatch(file.path, expression); });
  }
  return files;
}

}  // namespace

ValidateSummary validate(const ValidateOptions& options,
                         const std::function<void(const Verdict&)>& on_verdict) {
  const auto selector = Selector::parse(options.input.selector);
  if (!selector) return {.error = selector.error().message};
  const auto gates = StatedGates::parse(options.feature_gates);
  if (!gates) return {.error = gates.error().message};
  const auto ignored = IgnoredRules::parse(options.ignore_rules);
  if (!ignored) return {.error = ignored.error().message};
  auto files = files_to_validate(options);
  if (!files) return {.error = files.error().message};
  KnownKinds known;
  Result<> loaded = load_bundles(options, known);
  if (loaded) loaded = load_crds(options.crds, known);
  if (!loaded) return {.error = loaded.error().message};
  ChunkReader chunks(std::move(*files), download);
  return validate_stream(chunks, *selector, {options, known, Release(known.minor, *gates), *ignored},
                         on_verdict);
}

}  // namespace kfast
