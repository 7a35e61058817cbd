#pragma once

#include <string>

#include "base/result.h"

namespace kfast {

struct Url {
  std::string scheme;
  std::string host;  ///< An IPv6 address stands in brackets.
  std::string port;  ///< The scheme's own if none is written.
  std::string path;  ///< Without a slash at its end.

  /// The error does not quote the text, which may hold a password.
  static Result<Url> parse(const std::string& text);

  [[nodiscard]] std::string authority() const { return host + ":" + port; }
  [[nodiscard]] std::string origin() const { return scheme + "://" + authority(); }
  [[nodiscard]] std::string_view bare_host() const;
  [[nodiscard]] bool is_loopback() const;
};

}  // namespace kfast
