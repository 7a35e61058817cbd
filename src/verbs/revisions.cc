#include "verbs/revisions.h"

#include <filesystem>

#include "base/text.h"
#include "cluster/download.h"
#include "kustomize/input.h"
#include "offline/load_kinds.h"

namespace kfast {
namespace {

bool path_exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool has_kustomization(const std::string& folder) {
  return std::ranges::any_of(std::array{"kustomization.yaml", "kustomization.yml", "Kustomization"},
                             [&](const char* name) { return path_exists(folder + "/" + name); });
}

Result<Manifests> read_input(const Input& input, const std::stop_token& stop) {
  const Result<Selector> selector = Selector::parse(input.selector);
  if (!selector) return pass_on(selector);
  Result<std::vector<InputFile>> files = kustomize::expand_input(input);
  if (!files) return pass_on(files);
  ChunkReader chunks(std::move(*files), download, stop);
  Manifests manifests = read_manifests(chunks, *selector, AfterFault::read_on);
  if (stop.stop_requested()) return fail("interrupted");
  return manifests;
}

// Nothing if the commit had no such input yet.
Result<std::optional<Input>> input_in(const GitCheckout& checkout, const Input& input) {
  Input earlier = input;
  earlier.paths.clear();
  if (!input.kustomization.empty()) {
    const Result<std::string> place = checkout.place_of(input.kustomization);
    if (!place) return pass_on(place);
    // A folder of plain manifests may have become a kustomization.
    earlier.kustomization = has_kustomization(*place) ? *place : "";
    if (!earlier.kustomization.empty()) return earlier;
    if (names_manifests(*place, false)) earlier.paths = {*place};
  }
  for (const std::string& path : input.paths) {
    if (path == "-" || contains(path, "://"))
      return fail("--from-git needs files of the repository, and no pipe or URL; use --from");
    const Result<std::string> place = checkout.place_of(path);
    if (!place) return pass_on(place);
    if (names_manifests(*place, input.recursive)) earlier.paths.push_back(*place);
  }
  return earlier.paths.empty() ? std::nullopt : std::optional(earlier);
}

Input input_at(const std::string& path, Input input) {
  const bool is_built = has_kustomization(path);
  input.paths = is_built ? std::vector<std::string>() : std::vector{path};
  input.kustomization = is_built ? path : "";
  // Folders are read on both sides alike.
  input.recursive = input.recursive && !is_built;
  return input;
}

std::string fault_of_earlier(const Manifests& earlier, const std::optional<GitCheckout>& checkout) {
  if (!earlier.empty_pipes.empty()) return fmt::format("the pipe {} held no object", earlier.empty_pipes[0]);
  for (const Batch::Remark& remark : earlier.remarks) {
    if (remark.finding.severity != Severity::error && !remark.hides_objects) continue;
    const std::string text = fmt::format("the earlier revision cannot be read: {}: {}",
                                         to_string(remark.finding.location), remark.finding.message);
    return checkout ? checkout->as_shown(text) : text;
  }
  return "";
}

Result<> read_pair(const ReviewOptions& options, const std::stop_token& stop, Revisions& revisions) {
  const Input& input = options.checks.input;
  if (options.from == "-" && std::ranges::count(input.paths, "-") > 0)
    return fail("standard input can be read only once");
  Result<Manifests> now = read_input(input, stop);
  if (!now) return pass_on(now);
  const Result<std::optional<Input>> before =
      revisions.checkout ? input_in(*revisions.checkout, input) : input_at(options.from, input);
  if (!before) return pass_on(before);
  Result<Manifests> earlier = *before ? read_input(**before, stop) : Manifests();
  if (!earlier) return fail("the earlier revision: {}", earlier.error().message);
  revisions.pairs.push_back({"", std::move(*earlier), std::move(*now)});
  return {};
}

}  // namespace

Result<Revisions> read_revisions(const ReviewOptions& options, const std::stop_token& stop) {
  const ValidateOptions& checks = options.checks;
  Result<CrdFiles> crd_files = CrdFiles::open(checks.crds);
  if (!crd_files) return pass_on(crd_files);
  Result<Manifests> given = load_given(checks);
  if (!given) return pass_on(given);
  Revisions revisions{.crd_files = std::move(*crd_files), .given = std::move(*given)};
  if (!options.from_git.empty()) {
    const std::string& named = checks.repository.empty() ? checks.input.kustomization : checks.repository;
    const std::string near = !named.empty()               ? named
                             : checks.input.paths.empty() ? "."
                                                          : checks.input.paths[0];
    Result<GitCheckout> checkout = GitCheckout::create(options.from_git, near, stop);
    if (!checkout) return pass_on(checkout);
    revisions.checkout.emplace(std::move(*checkout));
  }
  const Result<> read = checks.repository.empty() ? read_pair(options, stop, revisions)
                                                  : read_repository_revisions(options, revisions);
  if (!read) return pass_on(read);
  for (Revisions::Pair& pair : revisions.pairs) {
    if (pair.failure.empty()) pair.failure = fault_of_earlier(pair.earlier, revisions.checkout);
  }
  return revisions;
}

}  // namespace kfast
