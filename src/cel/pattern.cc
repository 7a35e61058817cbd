#include "cel/pattern.h"

#include <re2/re2.h>

#include "base/text.h"

namespace kfast::cel {
namespace {

// The server's dialect is RE2's, but for `(?<name>`, which older releases of RE2 lack.
std::unique_ptr<RE2> compile_with_re2(std::string source) {
  auto compiled = std::make_unique<RE2>(source, RE2::Quiet);
  if (compiled->error_code() != RE2::ErrorBadPerlOp || !contains(source, "(?<")) return compiled;
  replace_all(source, "(?<", "(?P<");
  return std::make_unique<RE2>(source, RE2::Quiet);
}

// RE2 has `\C` for any byte, which the server's dialect lacks.
bool has_byte_escape(std::string_view source) {
  for (std::size_t at = source.find('\\'); at < source.size() - 1; at = source.find('\\', at + 2)) {
    if (source[at + 1] == 'C') return !contains(source, "\\Q");
  }
  return false;
}

}  // namespace

Pattern::Pattern(std::string_view source) : compiled_(compile_with_re2(std::string(source))) {}
Pattern::~Pattern() = default;

Compiled<std::shared_ptr<const Pattern>> Pattern::compile(std::string_view source) {
  if (has_byte_escape(source))
    return tl::unexpected(Fault{0, "bad regular expression: invalid escape sequence: \\C"});
  auto pattern = std::make_shared<const Pattern>(source);
  const RE2& compiled = *pattern->compiled_;
  if (compiled.ok()) return pattern;
  // The server knows more classes of Unicode, takes larger programs, and lets groups share a name.
  const bool may_pass = compiled.error_code() == RE2::ErrorPatternTooLarge ||
                        (compiled.error_code() == RE2::ErrorBadNamedCapture && !contains(source, "(?<=") &&
                         !contains(source, "(?<!")) ||
                        contains(to_lower(compiled.error_arg()), "\\p");
  return tl::unexpected(Fault{0, "bad regular expression: " + shortened(compiled.error(), 120), !may_pass});
}

bool Pattern::is_found_in(std::string_view text) const {
  return compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

std::optional<std::string_view> Pattern::find(std::string_view text, std::size_t from) const {
  re2::StringPiece match;
  if (!compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  return std::string_view(match.data(), match.size());
}

std::size_t Pattern::weight() const { return compiled_->ProgramSize(); }

bool takes_pattern(std::string_view function) { return is_one_of(function, {"matches", "find", "findAll"}); }

}  // namespace kfast::cel
