#pragma once

#include <string_view>

#include "base/result.h"
#include "value/value.h"

// kubectl's dialect of YAML 1.1: `yes` is true, `0755` is octal, dates stay strings.
namespace kfast {

/// What an unquoted scalar means. A string refers to `text`. `.inf` and `.nan` give reals that are
/// not finite, which callers must refuse, since JSON cannot hold them.
Value resolve_plain_scalar(std::string_view text);

/// False if the first character alone shows that the unquoted scalar is a string.
constexpr bool may_be_typed(char first) {
  switch (first) {
    case 'y':
    case 'Y':
    case 'n':
    case 'N':
    case 't':
    case 'T':
    case 'f':
    case 'F':
    case 'o':
    case 'O':
    case '~':
    case '+':
    case '-':
    case '.':
      return true;
    default:
      return first >= '0' && first <= '9';
  }
}

/// What a scalar with an explicit tag, such as `tag:yaml.org,2002:int`, means.
Result<Value> resolve_tagged_scalar(std::string_view tag, std::string_view text, Arena& arena);

/// The string that a resolved scalar becomes as a key: `on` gives "true", `0x10` gives "16".
Result<Value> scalar_as_key(Value scalar, std::string_view text, Arena& arena);

}  // namespace kfast
