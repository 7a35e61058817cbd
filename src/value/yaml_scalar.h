#pragma once

#include <string_view>

#include "base/result.h"
#include "base/text.h"
#include "value/value.h"

// kubectl's dialect of YAML 1.1: `yes` is true, `0755` is octal, dates stay strings.
namespace kfast {

/// What an unquoted scalar means. A string refers to `text`. `.inf` and `.nan` give reals that are
/// not finite, which callers must refuse, since JSON cannot hold them.
Value resolve_plain_scalar(std::string_view text);

/// False if a glance shows that an unquoted scalar, which is not empty, is a string.
[[gnu::always_inline]] constexpr bool may_be_typed(std::string_view text) {
  const char first = text[0];
  if (!is_letter(first))
    return is_digit(first) || first == '-' || first == '+' || first == '.' || first == '~';
  // Only short words can be null, true, false, yes, no, on or off. Two letters tell most others apart.
  if (text.size() > 5) return false;
  const int second = text.size() == 1 ? 0 : text[1] | 0x20;
  switch (first | 0x20) {
    case 'n':
      return second == 0 || second == 'o' || second == 'u';
    case 't':
      return second == 'r';
    case 'f':
    case 'o':
    case 'y':
      return true;
    default:
      return false;
  }
}

/// What a scalar with an explicit tag, such as `tag:yaml.org,2002:int`, means.
Result<Value> resolve_tagged_scalar(std::string_view tag, std::string_view text, Arena& arena);

/// The string that a resolved scalar becomes as a key: `on` gives "true", `0x10` gives "16".
Result<Value> scalar_as_key(Value scalar, std::string_view text, Arena& arena);

}  // namespace kfast
