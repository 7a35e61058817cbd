#include <unistd.h>

#include <algorithm>

#include "api/node_check.h"
#include "base/text.h"
#include "cli/input_flags.h"
#include "report/finding_text.h"
#include "report/swap_table.h"
#include "report/verdict_writer.h"

namespace kfast::cli {
namespace {

class NodeCheckCommand : public Command {
 public:
  Usage usage() override {
    return {"node-check",
            "Check swap and kernel settings from files, before a node boots",
            "kfast node-check -f kubelet-config.yaml --root /\n"
            "kfast node-check -f cluster.yaml -f groups/ --root unpacked-image/\n"
            "kfast node-check -f app.yaml --node-memory 16Gi --node-swap 4Gi",
            with_input_flags(
                options_.input,
                {
                    {"root", 0, &options_.root, "DIR", "The host's files: / on a node, or an unpacked image"},
                    {"kubernetes-version", 0, &options_.kubernetes_version, "VERSION",
                     "1.22 or later; by default a kops Cluster's own, else the newest"},
                    {"node-memory", 0, &options_.node_memory, "SIZE", "The node's memory, such as 16Gi"},
                    {"node-swap", 0, &options_.node_swap, "SIZE", "The node's swap, such as 4Gi"},
                    {"instance-group", 0, &options_.instance_group, "NAME",
                     "The kops group that --root and the sizes describe"},
                    {"warnings-as-errors", 0, &options_.warnings_as_errors, "", "Fail on a warning too"},
                    {"summary", 0, &prints_summary_, "", "End with the counts of what was checked"},
                    {"output", 'o', &format_, "text|json|junit|sarif|github", "The format of the findings"},
                }),
            &paths_,
            "[PATH...]",
            2};
  }

  Result<int> run(Console& console) override {
    Input& input = options_.input;
    add_path_arguments(input, paths_);
    const bool names_nothing = input.paths.empty() && input.kustomization.empty() && options_.root.empty();
    if (names_nothing && isatty(STDIN_FILENO) == 0) input.paths = {"-"};

    NodeCheckResult result = node_check(options_);
    ValidateSummary& summary = result.summary;
    if (names_nothing && (input.paths.empty() || (result.verdicts.empty() && summary.error.empty()))) {
      summary.error = "there is no input; name files with -f, or a host with --root";
    }
    const auto writer =
        format_ == "json"
            ? make_json_writer(console.out, R"(,"swap":)" + swap_tables_json(result.swap_tables))
            : make_verdict_writer(format_, console.out);
    for (const Verdict& verdict : result.verdicts) writer->write(verdict);
    if (const Result<> finished = writer->finish(summary); !finished) return pass_on(finished);
    if (!summary.error.empty()) return fail("{}", summary.error);
    print_epilogue(result, console);
    return summary.invalid == 0 ? 0 : 1;
  }

 private:
  void print_epilogue(const NodeCheckResult& result, Console& console) const {
    // Formats for machines keep stdout to themselves.
    Output& output = format_ == "text" ? console.out : console.err;
    bool follows_text =
        std::ranges::any_of(result.verdicts, [](const Verdict& one) { return !one.findings.empty(); });
    for (const node::SwapTable& table : result.swap_tables) {
      if (format_ != "json")
        output.write((std::exchange(follows_text, true) ? "\n" : "") + swap_table_text(table));
    }
    const ValidateSummary& summary = result.summary;
    if (summary.valid + summary.invalid == 0) {
      print_finding(console.err,
                    {.severity = Severity::note,
                     .message = "the input holds no KubeletConfiguration, kops object or workload to check"});
    }
    if (prints_summary_) {
      output.write(fmt::format("{}{}: {} valid, {} invalid, {} skipped\n",
                               counted(result.verdicts.size() - (options_.root.empty() ? 0 : 1), "object"),
                               options_.root.empty() ? "" : " and the host", summary.valid, summary.invalid,
                               summary.skipped));
    }
  }

  NodeCheckOptions options_;
  std::vector<std::string> paths_;
  std::string format_ = "text";
  bool prints_summary_ = false;
};

}  // namespace

std::unique_ptr<Command> node_check_command() { return std::make_unique<NodeCheckCommand>(); }

}  // namespace kfast::cli
