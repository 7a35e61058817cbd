#include "manifest/diagnosis.h"

#include "base/rule.h"
#include "base/text.h"

namespace kfast {
namespace {

std::size_t start_of_line(std::string_view text, std::size_t at) {
  return text.substr(0, at).rfind('\n') + 1;
}

std::size_t find_line(std::string_view text, std::string_view start) {
  if (text.starts_with(start)) return 0;
  const std::size_t newline = text.find("\n" + std::string(start));
  return newline == std::string_view::npos ? newline : newline + 1;
}

}  // namespace

Finding diagnose_syntax(const Source& source, std::string_view document, const SyntaxError& error) {
  constexpr std::size_t kNone = std::string_view::npos;
  const std::size_t base = document.data() - source.text().data();
  const auto found = [&](std::size_t at, std::string message, std::string hint) {
    return Finding{.location = source.locate(static_cast<std::uint32_t>(base + at)),
                   .message = std::move(message),
                   .hint = std::move(hint),
                   .rule = id_of(Rule::syntax)};
  };
  const std::size_t at = std::min(error.offset - base, document.size());
  if (error.cause == SyntaxError::Cause::limit)
    return found(at, error.message, "no real manifest comes near it; check what wrote this one");
  if (error.cause == SyntaxError::Cause::encoding) {
    return found(at, error.message, "the file may be in Latin-1 or Windows-1252; save it as UTF-8");
  }
  if (const std::size_t zero = document.find('\0'); zero != kNone) {
    return found(zero, "a zero byte: this is binary, or UTF-16 without a byte order mark",
                 "save it as UTF-8");
  }
  for (const std::string_view marker : {"<<<<<<< ", "=======\n", ">>>>>>> "}) {
    if (const std::size_t line = find_line(document, marker); line != kNone) {
      return found(line, "a merge conflict marker", "resolve the conflict first");
    }
  }
  if (const std::size_t fence = find_line(document, "```"); fence != kNone)
    return found(fence, "a Markdown code fence", "remove the lines with backquotes");
  const std::size_t start = start_of_line(document, at);
  const std::string_view line = document.substr(start, document.find('\n', start) - start);
  if (const std::size_t tab = line.substr(0, line.find_first_not_of(" \t")).find('\t'); tab != kNone) {
    return found(start + tab, "a tab is used for indentation", "YAML is indented with spaces");
  }
  // The parser often stumbles only on the line after a template action.
  const std::size_t previous = start_of_line(document, start == 0 ? 0 : start - 1);
  const std::string_view near = document.substr(0, start + line.size());
  if (const std::size_t braces = near.find("{{", contains(line, "{{") ? start : previous); braces != kNone) {
    return found(braces, "an unrendered {{ template }}",
                 "render it first, as in: helm template CHART | kfast apply -f -");
  }
  if (document.starts_with('%'))
    return found(0, "a % directive, which kubectl does not read either", "remove the line");
  if (near.find("\u00a0", previous) != kNone)
    return found(at, error.message, "there is a no-break space here; retype it");
  const bool is_json = source.file().ends_with(".json") && error.message.starts_with("invalid YAML");
  return found(at, is_json ? "invalid JSON, and " + error.message : error.message,
               error.message.starts_with("invalid")
                   ? "check the indentation and the quotes, here and on the line before"
                   : "");
}

std::string_view hint_for_stray_document(std::string_view file, Value document) {
  const std::string name = to_lower(file.substr(file.rfind('/') + 1));
  if (name.starts_with("kustomization") || document["kind"].text() == "Kustomization") {
    return "this is a kustomization; build its folder with -k";
  }
  if (contains(name, "values") || name == "chart.yaml") {
    return "this looks like part of a Helm chart, not a manifest; render the chart with helm template";
  }
  for (const Member& member : document.members()) {
    if (is_one_of(to_lower(member.name()), {"apiversion", "kind"}) &&
        !is_one_of(member.name(), {"apiVersion", "kind"})) {
      return "the keys are spelt apiVersion and kind";
    }
  }
  return "";
}

}  // namespace kfast
