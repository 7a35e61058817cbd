#pragma once

#include <string>
#include <vector>

#include "cluster/http.h"

namespace kfast {

/// Why a request failed, from the server's Status object or else from what there is.
struct Refusal {
  struct Cause {
    std::string field;
    std::string message;
  };

  int status = 0;  ///< 0 if there was no whole answer.
  /// Without the copy of the whole object that the server puts into some messages.
  std::string message;
  std::vector<Cause> causes;
  bool is_abandoned = false;     ///< Not about this request: the whole run is over.
  bool may_have_landed = false;  ///< A write of it went out and was never answered.

  static Refusal of(const Response& response);

  /// The path of the first field that it blames, or empty.
  [[nodiscard]] std::string field() const;
  [[nodiscard]] bool is_webhook_failure() const;
  /// The server could not read the manifest, for a wrong type or an unknown field.
  [[nodiscard]] bool is_about_decoding() const;
  [[nodiscard]] bool names_unknown_field() const;
};

/// The path in `unknown field "spec.x"` or `Go struct field DeploymentSpec.spec.x of`, or empty.
std::string field_named_in(std::string_view message);

/// The message with `...` for each value that the server quotes back and that is longer than `longest`.
std::string without_quoted_values(std::string_view message, std::size_t longest);

}  // namespace kfast
