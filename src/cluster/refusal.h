#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "cluster/http.h"

// The one place that reads what a server writes in words.
namespace kfast {

/// Why a request failed. Decisions rest on `kind`; `message` is only for people.
struct Refusal {
  enum class Kind : std::uint8_t {
    abandoned,    ///< Not about this request: the whole run is over.
    unanswered,   ///< A write went out, and only a read can tell what became of it.
    unavailable,  ///< No answer, or an overloaded server, after all of the client's tries.
    unauthenticated,
    forbidden,   ///< The user lacks the right.
    escalation,  ///< A role or binding grants what the user does not have.
    quota_exceeded,
    namespace_terminating,
    not_admitted,  ///< By one of the server's own admission steps, such as a LimitRange.
    denied,        ///< By a webhook or an admission policy.
    webhook_down,
    no_dry_run,  ///< A webhook has side effects.
    missing_namespace,
    not_found,   ///< The object, or for a create something that it refers to.
    not_served,  ///< The resource as a whole, in this version.
    already_exists,
    conflict,  ///< The object, or its quota, has changed since the version that the request names.
    uid_mismatch,
    field_conflict,  ///< Other managers own fields of a server-side apply.
    expired,         ///< A list's token, or the version that a watch starts from.
    unknown_field,
    undecodable,
    immutable,
    already_allocated,  ///< A Service's address or node port.
    invalid,
    too_large,
    other,
  };

  Kind kind = Kind::other;
  int status = 0;  ///< 0 if there was no whole answer.
  /// Without the copy of the whole object that the server puts into some messages.
  std::string message;
  std::string field;    ///< The path of the first field that it blames.
  std::string webhook;  ///< Or the policy, where one refused or is down.
  std::string missing;  ///< The name of an object that the server looked for in vain.
  /// For a field conflict. One that wrote through a subresource has that after a slash.
  std::vector<std::string> managers;
  bool may_have_landed = false;    ///< A copy of the write went out and was never answered.
  bool is_from_api_server = true;  ///< As far as the form of the answer tells.

  static Refusal of(const Response& response);

  /// Only the words of the API server itself, with no value. Others may quote what they refuse.
  [[nodiscard]] std::string message_about_secret() const;
  [[nodiscard]] bool mentions(std::string_view text) const;
};

template <class T>
using Answer = tl::expected<T, Refusal>;

/// A warning that came with an answer.
struct ServerWarning {
  std::string message;
  std::string field;  ///< The path that it names, or empty.

  static ServerWarning of(std::string_view text, bool is_about_secret);
};

}  // namespace kfast
