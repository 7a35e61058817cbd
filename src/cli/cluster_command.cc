#include "cli/cluster_command.h"

#include <filesystem>

#include "base/files.h"
#include "base/rule.h"
#include "base/text.h"
#include "cli/interruption.h"
#include "report/finding_text.h"

namespace kfast::cli {

Flags ClusterCommand::cluster_flags() {
  Connection& to = connection_;
  Flags flags = {
      {"namespace", 'n', &to.namespace_name, "NAME",
       "For objects that name none; except in a set, all must agree with it"},
      {"kubeconfig", 0, &to.kubeconfig, "FILE", "In place of $KUBECONFIG and ~/.kube/config"},
      {"kuberc", 0, &kuberc_, "FILE", "Defaults for flags, in place of $KUBERC and ~/.kube/kuberc"},
      {"context", 0, &to.context, "NAME", "The kubeconfig's context to use"},
      {"cluster", 0, &to.cluster, "NAME", "The kubeconfig's cluster to use"},
      {"user", 0, &to.user, "NAME", "The kubeconfig's user to use"},
      {"server", 's', &to.server, "URL", "The API server's address"},
      {"tls-server-name", 0, &to.tls_server_name, "NAME", "The name to expect in the server's certificate"},
      {"certificate-authority", 0, &to.certificate_authority, "FILE", "The only authority to trust"},
      {"insecure-skip-tls-verify", 0, &to.insecure_skip_tls_verify, "", "Trust any server"},
      {"client-certificate", 0, &to.client_certificate, "FILE", "A certificate to log in with"},
      {"client-key", 0, &to.client_key, "FILE", "Its key"},
      {"token", 0, &to.token, "TOKEN", "A bearer token to log in with"},
      {"username", 0, &to.username, "NAME", "A name for basic authentication"},
      {"password", 0, &to.password, "TEXT", "Its password"},
      {"as", 0, &to.as_user, "NAME", "A user to impersonate"},
      {"as-uid", 0, &to.as_uid, "UID", "That user's uid"},
      {"as-group", 0, &to.as_groups, "NAME", "A group to impersonate; may be repeated"},
      {"as-user-extra", 0, &to.as_user_extra, "KEY=VALUE", "An extra field of that user; may be repeated"},
      {"proxy-url", 0, &to.proxy_url, "URL", "A proxy to reach the server through"},
      {"request-timeout", 0, &request_timeout_, "TIME", "Give up on a single request after this long"},
      {"disable-compression", 0, &to.disable_compression, "", "Do not ask for compressed answers"},
      {"concurrency", 0, &to.concurrency, "N",
       "Requests in flight; 64 by default, and more than 100 count as 100"},
      {"cache-dir", 0, &to.cache_dir, "DIR", "Where schemas are kept; ~/.cache/kfast by default"},
      {"warnings-as-errors", 0, &warnings_as_errors_, "", "Do the work, but fail if there was a warning"},
      {"stats", 0, &stats_, "FILE", "Print counters to stderr, or write them as JSON", "-"},
      {"v", 'v', &verbosity_, "N", "From 1, log each request to stderr"},
      {"match-server-version", 0, Flag::Lacking(), "", "it works with any server version"},

      {"profile", 0, Flag::Lacking(), "NAME", "use --stats"},
      {"profile-output", 0, Flag::Lacking(), "FILE", "use --stats"},
      {"vmodule", 0, Flag::Lacking(), "LIST", "use -v"},
      {"log-flush-frequency", 0, Flag::Lacking(), "TIME", "its log is not buffered"},
      {"no-color", 0, Flag::Lacking(), "", "set NO_COLOR=1"},
  };
  for (Flag& flag : flags) flag.is_for_cluster = true;
  return flags;
}

Flag ClusterCommand::report_flag() {
  return {"report", 0, &report_, "FILE", "Write each object's outcome as JSON, after a failure too"};
}

Result<int> ClusterCommand::run(Console& console) {
  const Interruption interruption;
  StatusLine status(console.err);
  RunReport report;
  Observer observer;
  observer.on_outcome = [&](const Outcome& outcome) {
    status.count(outcome.action);
    if (!report_.empty()) report.add(outcome);
    if (console.out.is_terminal()) status.clear();
    print_outcome(console.out, outcome);
  };
  observer.on_finding = [&](const Finding& finding) {
    has_reported_error_ = has_reported_error_ || finding.severity == Severity::error;
    if (!report_.empty()) report.add(finding);
    status.clear();
    console.out.flush();
    print_finding(console.err, finding);
    console.err.flush();
  };
  if (!report_.empty()) observer.on_readiness = [&](const Readiness& readiness) { report.add(readiness); };
  observer.on_progress = [&](const Progress& progress) {
    console.out.flush();
    status.show(progress);
  };
  if (verbosity_ > 0) {
    observer.on_request = [&](const std::string& line) {
      status.clear();
      console.err.write(printable(line) + "\n");
      console.err.flush();
    };
  }

  // A report that cannot be written should stop the run before it starts, and a stale one not outlive it.
  if (const Result<> begun = begin_report(); !begun) return pass_on(begun);
  const auto timeout = parse_timeout("--request-timeout", request_timeout_);
  if (timeout) connection_.request_timeout = *timeout;
  const Caller caller{connection_, observer, interruption.token(), warnings_as_errors_, kuberc_};
  const Result<Ending> result =
      timeout ? execute({console, status, caller, !report_.empty(), report}) : pass_on(timeout);
  if (!result) observer.on_finding({.message = result.error().message, .rule = id_of(Rule::unfinished)});
  const Ending ending = result.value_or(Ending());
  console.out.flush();
  if (!ending.has_printed_summary) status.summarise(dry_run() != DryRun::none, ending.summary.succeeded);
  const Usage own = usage();
  Result<> written = report_.empty()
                         ? Result<>()
                         : write_file(report_, report.to_json(own.name, dry_run(), ending.summary.succeeded));
  if (written) written = write_stats(console, ending.summary);
  if (!written) return pass_on(written);
  if (ending.summary.succeeded) return ending.status_if_succeeded;
  return interruption.signal() == 0 ? ending.status_if_failed.value_or(own.error_status)
                                    : 128 + interruption.signal();
}

// It stands until the real one takes its place, so it tells of a run that could not end in order.
Result<> ClusterCommand::begin_report() {
  if (report_.empty()) return {};
  RunReport unfinished;
  unfinished.add(Finding{
      .message =
          "the run has not ended, or was killed or ran out of memory; what it did is not recorded here",
      .rule = id_of(Rule::unfinished)});
  // A pipe, or a stream such as /dev/stdout, would keep both.
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::symlink_status(report_, ignored);
  const bool is_file = !exists(status) || is_regular_file(status);
  return write_file(report_, is_file ? unfinished.to_json(usage().name, dry_run(), false) : "");
}

Result<> ClusterCommand::write_stats(Console& console, const RunSummary& summary) const {
  if (stats_.empty()) return {};
  if (stats_ != "-") return write_file(stats_, counters_json(summary.counters));
  for (const auto& [name, count] : summary.counters)
    console.err.write(fmt::format("{:<18}{}\n", name, count));
  return {};
}

}  // namespace kfast::cli
