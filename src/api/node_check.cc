#include "api/node_check.h"

#include "base/quantity.h"
#include "base/text.h"
#include "cluster/download.h"
#include "kustomize/input.h"
#include "node/check.h"
#include "node/kubelet.h"
#include "schema/release.h"

namespace kfast {
namespace {

Result<std::optional<std::int64_t>> parse_node_size(std::string_view flag, std::string_view text) {
  if (text.empty()) return std::nullopt;
  const std::optional<Quantity> size = Quantity::parse(text);
  if (!size || size->sign() < 0) return fail("{}: {} is not a size such as 16Gi", flag, in_quotes(text));
  if (text.ends_with('m')) return fail("{}: m means thousandths of a byte; write Mi or M", flag);
  return size->units();
}

Result<node::Target> node_target(const NodeCheckOptions& options) {
  const auto memory = parse_node_size("--node-memory", options.node_memory);
  if (!memory) return pass_on(memory);
  const auto swap = parse_node_size("--node-swap", options.node_swap);
  if (!swap) return pass_on(swap);
  node::Target target{options.root, options.instance_group,    std::nullopt, *memory,
                      *swap,        options.warnings_as_errors};
  if (options.kubernetes_version.empty()) return target;
  const Result<int> minor = parse_minor_version(options.kubernetes_version);
  if (!minor) return pass_on(minor);
  if (*minor < node::kFirstSwapMinor) {
    return fail("--kubernetes-version: the rules begin with 1.{}, the first release that knows of swap",
                node::kFirstSwapMinor);
  }
  target.minor = *minor;
  return target;
}

Result<Manifests> read_node_manifests(const NodeCheckOptions& options) {
  const Input& input = options.input;
  if (input.paths.empty() && input.kustomization.empty() && !options.root.empty()) return Manifests();
  const auto selector = Selector::parse(input.selector);
  if (!selector) return pass_on(selector);
  auto files = kustomize::expand_input(input);
  if (!files) return pass_on(files);
  ChunkReader chunks(std::move(*files), download);
  Manifests manifests = read_manifests(chunks, *selector, AfterFault::read_on);
  for (const Batch::Remark& remark : manifests.remarks) {
    // A file that could not be opened may hold the settings that the rest depends on.
    if (remark.finding.location.file.empty()) return fail("{}", remark.finding.message);
  }
  return manifests;
}

}  // namespace

Result<node::Report> node_check(const NodeCheckOptions& options) {
  const Result<node::Target> target = node_target(options);
  if (!target) return pass_on(target);
  Result<Manifests> manifests = read_node_manifests(options);
  if (!manifests) return pass_on(manifests);
  return node::check(std::move(*manifests), *target);
}

}  // namespace kfast
