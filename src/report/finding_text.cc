#include "report/finding_text.h"

#include "base/source.h"
#include "base/text.h"
#include "base/utf8.h"

namespace kfast {
namespace {

std::string quoted_source(const Output& output, const Finding& finding) {
  std::string_view rest = finding.source_line;
  for (std::int64_t column = 1; column < finding.location.column && !rest.empty(); ++column) {
    rest.remove_prefix(std::max<std::size_t>(decode_utf8(rest).size, 1));
  }
  const std::string line = printable(finding.source_line);
  const std::size_t indent = count_characters(line) - count_characters(printable(rest));
  return fmt::format("{:>6} | {}\n{:>6} | {:{}}{}\n", finding.location.line, line, "", "", indent,
                     output.paint(Colour::green, "^"));
}

}  // namespace

std::string_view to_string(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

std::string summary_of(const Finding& finding) {
  std::string text;
  if (!finding.kind.empty()) text = finding.kind + (finding.name.empty() ? "" : "/") + finding.name + ": ";
  if (!finding.field.empty()) text += finding.field + ": ";
  text += finding.message;
  if (!finding.hint.empty()) text += fmt::format(" ({})", finding.hint);
  if (!finding.helm_template.empty()) text += fmt::format(" [from {}]", finding.helm_template);
  if (finding.overlay.empty()) return text;
  return text + (finding.overlay_count > 1
                     ? fmt::format(" [in {} overlays, such as {}]", finding.overlay_count, finding.overlay)
                     : fmt::format(" [in overlay {}]", finding.overlay));
}

void print_finding(Output& output, const Finding& finding) {
  const bool is_error = finding.severity == Severity::error;
  const Colour colour = is_error                                ? Colour::red
                        : finding.severity == Severity::warning ? Colour::yellow
                                                                : Colour::cyan;
  const std::string severity = fmt::format("{}: ", to_string(finding.severity));
  if (finding.location.file.empty()) {
    // Scripts look for kubectl's "Warning: ".
    output.write(output.paint(colour, finding.severity == Severity::warning ? "Warning: " : severity));
  } else {
    output.write(
        output.paint(is_error ? colour : Colour::bold, printable(to_string(finding.location)) + ": "));
    if (!is_error) output.write(output.paint(colour, severity));
  }
  output.write(printable(summary_of(finding)) + "\n");
  if (output.is_terminal() && !finding.source_line.empty()) output.write(quoted_source(output, finding));
}

}  // namespace kfast
