#include "report/diff_printer.h"

#include <array>
#include <span>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "base/utf8.h"
#include "report/unified_diff.h"

namespace kfast {
namespace {

// What Unicode lets a terminal draw as nothing, which includes every control of the text's direction;
// and the marks of an annotation, which may hide what stands between them.
bool is_invisible(char32_t code) {
  constexpr std::array<std::pair<char32_t, char32_t>, 17> kRanges = {{{0xad, 0xad},
                                                                      {0x34f, 0x34f},
                                                                      {0x61c, 0x61c},
                                                                      {0x115f, 0x1160},
                                                                      {0x17b4, 0x17b5},
                                                                      {0x180b, 0x180f},
                                                                      {0x200b, 0x200f},
                                                                      {0x202a, 0x202e},
                                                                      {0x2060, 0x206f},
                                                                      {0x3164, 0x3164},
                                                                      {0xfe00, 0xfe0f},
                                                                      {0xfeff, 0xfeff},
                                                                      {0xffa0, 0xffa0},
                                                                      {0xfff0, 0xfffb},
                                                                      {0x1bca0, 0x1bca3},
                                                                      {0x1d173, 0x1d17a},
                                                                      {0xe0000, 0xe0fff}}};
  return std::ranges::any_of(kRanges,
                             [&](const auto& range) { return code >= range.first && code <= range.second; });
}

// A reviewer must see each character of a change, in the order in which it is stored.
std::string made_visible(std::string_view line) {
  std::string visible;
  while (!line.empty()) {
    const auto [code, size] = decode_utf8(line);
    const std::string_view character = line.substr(0, std::max<std::size_t>(size, 1));
    const auto number = static_cast<std::uint32_t>(code);
    if (is_invisible(code)) {
      visible += number > 0xffff ? fmt::format("\\U{:08x}", number) : fmt::format("\\u{:04x}", number);
    } else {
      visible += code == '\t' ? "\t" : printable(character);
    }
    line.remove_prefix(character.size());
  }
  return visible;
}

}  // namespace

int print_diff(Output& output, const Comparisons& comparisons) {
  int status = 0;
  for (const auto& [name, comparison] : comparisons) {
    if (comparison.live == comparison.merged) continue;
    status = 1;
    output.write(
        output.paint(Colour::bold, fmt::format("diff -u -N LIVE/{0} MERGED/{0}\n--- LIVE/{0}\n+++ MERGED/{0}",
                                               output.is_terminal() ? made_visible(name) : printable(name))) +
        "\n");
    for (std::string& line : unified_hunks(comparison.live, comparison.merged)) {
      if (output.is_terminal()) line = made_visible(line);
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
