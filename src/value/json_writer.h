#pragma once

#include <string>
#include <string_view>

#include "value/value.h"

// JSON byte for byte as kubectl writes it, since the last-applied annotation is compared as text:
// keys in byte order, and `<`, `>`, `&`, U+2028 and U+2029 escaped.
namespace kfast {

std::string to_json(Value value);

/// Indented by `step` spaces a level, as if it stood `depth` levels deep. No newline ends it.
std::string to_indented_json(Value value, int depth = 0, int step = 4);

/// The shortest digits that read back the same, with an exponent below 1e-6 and from 1e21.
std::string format_real(double number);

}  // namespace kfast
