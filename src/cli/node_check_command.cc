#include <algorithm>

#include "api/node_check.h"
#include "base/text.h"
#include "cli/offline_command.h"
#include "report/finding_text.h"
#include "report/swap_table.h"

namespace kfast::cli {
namespace {

class NodeCheckCommand : public OfflineCommand {
 public:
  Usage usage() override {
    NodeCheckOptions& to = options_;
    const Flags flags = {
        {"root", 0, &to.root, "DIR", "The host's files: / on a node, or an unpacked image"},
        {"kubernetes-version", 0, &to.kubernetes_version, "VERSION",
         "1.22 or later; by default a kops Cluster's own, else 1.34"},
        {"node-memory", 0, &to.node_memory, "SIZE", "The node's memory, such as 16Gi"},
        {"node-swap", 0, &to.node_swap, "SIZE", "The node's swap, such as 4Gi"},
        {"instance-group", 0, &to.instance_group, "NAME",
         "The kops group that --root and the sizes describe"},
    };
    return completed({"node-check", "Check swap and kernel settings from files, before a node boots",
                      "kfast node-check -f kubelet-config.yaml --root /\n"
                      "kfast node-check -f cluster.yaml -f groups/ --root unpacked-image/\n"
                      "kfast node-check -f app.yaml --node-memory 16Gi --node-swap 4Gi",
                      flags},
                     to.input, to.warnings_as_errors);
  }

  Result<int> run(Console& console) override {
    const bool has_host = !options_.root.empty();
    complete_input(options_.input, has_host);
    const node::Report report = checked();
    const ValidateSummary& summary = report.verdicts.counts;
    const auto writer =
        format() == "json"
            ? make_json_writer(console.out, R"(,"swap":)" + swap_tables_json(report.swap_tables))
            : make_verdict_writer(format(), console.out);
    for (const Verdict& verdict : report.verdicts.kept) writer->write(verdict);
    if (const Result<> finished = finish(*writer, summary); !finished) return pass_on(finished);

    if (format() != "json") print_swap_tables(report, format() == "text" ? console.out : console.err);
    if (summary.valid + summary.invalid == 0) {
      print_finding(console.err,
                    {.severity = Severity::note,
                     .message = "the input holds no KubeletConfiguration, kops object or workload to check"});
    }
    const std::string objects = counted(report.verdicts.kept.size() - (has_host ? 1 : 0), "object");
    return conclude(console, summary, has_host ? objects + " and the host" : objects);
  }

 private:
  // A format for machines gets its document even if the check could not be made.
  [[nodiscard]] node::Report checked() const {
    Result<node::Report> report = node_check(options_);
    return report ? std::move(*report) : node::Report{{.counts = {.error = report.error().message}}};
  }

  static void print_swap_tables(const node::Report& report, Output& output) {
    bool follows_text =
        std::ranges::any_of(report.verdicts.kept, [](const Verdict& one) { return !one.findings.empty(); });
    for (const node::SwapTable& table : report.swap_tables)
      output.write((std::exchange(follows_text, true) ? "\n" : "") + swap_table_text(table));
  }

  NodeCheckOptions options_;
};

}  // namespace

std::unique_ptr<Command> node_check_command() { return std::make_unique<NodeCheckCommand>(); }

}  // namespace kfast::cli
