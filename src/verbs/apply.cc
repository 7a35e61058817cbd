#include "verbs/apply.h"

#include <algorithm>

#include "run/dry_run_sink.h"
#include "run/write_sink.h"
#include "verbs/apply_steps.h"

namespace kfast {
namespace {

Result<> check_prune_options(const ApplyOptions& options) {
  if (!options.prune || !options.applyset.empty()) return {};
  if (!options.all && options.input.selector.empty())
    return fail("--prune needs -l, --applyset, or --all to prune all that was ever applied");
  return options.server_side ? fail("--prune with --server-side needs --applyset") : Result<>();
}

Result<> apply_to_sink(Session& session, const ApplyOptions& options) {
  const PlanSettings settings = plan_settings(options);
  if (options.dry_run == DryRun::client) {
    LocalSink sink;
    return apply_input(session, options, settings, sink);
  }
  if (options.dry_run == DryRun::server) {
    DryRunSink sink(session, write_options(options), options.keep_objects);
    Result<> result = apply_input(session, options, settings, sink);
    sink.report_local_count();
    return result;
  }
  WriteSink sink(session, write_options(options), options.keep_objects);
  return apply_input(session, options, settings, sink);
}

}  // namespace

RunSummary apply_objects(const Caller& caller, const ApplyOptions& options) {
  Session session(caller);
  Result<> result = check_options(options);
  if (result) result = check_prune_options(options);
  if (result) result = apply_to_sink(session, options);
  const auto is_error = [](const Batch::Remark& remark) {
    return remark.finding.severity == Severity::error;
  };
  if (result && session.targets.empty() && std::ranges::none_of(session.manifests.remarks, is_error)) {
    result = fail("no objects passed to apply; {}", options.input.selector.empty()
                                                        ? "check that the input is not empty"
                                                        : "check that -l matches their labels");
  }
  return session.finish(result, "applied");
}

}  // namespace kfast
