#pragma once

#include <cstdint>
#include <string>
#include <tl/expected.hpp>

namespace kfast::cel {

/// Why an expression does not compile.
struct Fault {
  std::uint32_t offset = 0;  ///< In bytes, into the expression.
  std::string message;
  /// The API server refuses the expression too. If false, it is only beyond this interpreter.
  bool is_certain = true;
};

template <class T = void>
using Compiled = tl::expected<T, Fault>;

}  // namespace kfast::cel
