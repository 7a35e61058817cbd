#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kfast::cel {

/// The parts of an absolute URL or path, as the API server splits it. They refer to its text.
struct Url {
  std::string_view scheme;
  std::string_view host;  ///< With its port.
  std::string_view path;
  std::string_view query;

  /// As the target of a request, in which `#` is an ordinary character.
  static std::optional<Url> parse_request(std::string_view text);
  /// As a reference, which may end in a fragment and start with `//host`.
  static std::optional<Url> parse_reference(std::string_view text);

  [[nodiscard]] std::string_view hostname() const;
  [[nodiscard]] std::string_view port() const;
  [[nodiscard]] std::string escaped_path() const;
};

/// Whether servers may differ from us, or from each other, about the host in this text.
bool has_doubtful_host(std::string_view text);

/// With `%XX` undone; nothing if a `%` is followed by something else.
std::optional<std::string> percent_decoded(std::string_view text);

}  // namespace kfast::cel
