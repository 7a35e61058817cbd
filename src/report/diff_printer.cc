#include "report/diff_printer.h"

#include <span>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "report/unified_diff.h"

namespace kfast {

int print_diff(Output& output, const Comparisons& comparisons) {
  int status = 0;
  for (const auto& [name, comparison] : comparisons) {
    if (comparison.live == comparison.merged) continue;
    status = 1;
    output.write(
        output.paint(Colour::bold, fmt::format("diff -u -N LIVE/{0} MERGED/{0}\n--- LIVE/{0}\n+++ MERGED/{0}",
                                               printable(name))) +
        "\n");
    for (const std::string& line : unified_hunks(comparison.live, comparison.merged)) {
      output.write(line[0] == ' ' ? line
                                  : output.paint(line[0] == '-'   ? Colour::red
                                                 : line[0] == '+' ? Colour::green
                                                                  : Colour::cyan,
                                                 line));
      output.write("\n");
    }
  }
  return status;
}

Result<int> run_external_diff(std::string_view command, const Comparisons& comparisons) {
  const auto live = TemporaryFolder::create("LIVE-");
  const auto merged = TemporaryFolder::create("MERGED-");
  if (!live || !merged) return pass_on(live ? merged : live);
  for (const auto& [name, comparison] : comparisons) {
    // A name may be longer than a file's can be.
    const std::string file = shortened(name, 250);
    Result<> written = write_file(live->path() + "/" + file, comparison.live);
    if (written) written = write_file(merged->path() + "/" + file, comparison.merged);
    if (!written) return pass_on(written);
  }
  const std::vector<std::string_view> words = split(command, ' ');
  Command program{.arguments = {std::string(words[0]), live->path(), merged->path()}, .shares_stdout = true};
  for (const std::string_view word : std::span(words).subspan(1)) {
    // kubectl drops any other argument.
    const auto is_plain = [](char c) { return is_alphanumeric(c) || c == '-' || c == '='; };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) program.arguments.emplace_back(word);
  }
  const Result<Finished> finished = run_command(program);
  if (!finished)
    return fail("KUBECTL_EXTERNAL_DIFF: {}; unset it to use the built-in diff", finished.error().message);
  if (finished->exit_status > 1)
    return fail("{} failed with exit status {}; check KUBECTL_EXTERNAL_DIFF", words[0],
                finished->exit_status);
  return finished->exit_status;
}

}  // namespace kfast
