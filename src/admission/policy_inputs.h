#pragma once

#include <optional>

#include "admission/request.h"

// What the expressions of policies and webhooks see of a request. In these trees, a member whose value is
// absent is one that only the server knows.
namespace kfast::admission {

constexpr GroupKind kNamespaceKind{"", "Namespace"};
constexpr std::string_view kNamespaceNameLabel = "kubernetes.io/metadata.name";

/// The server names an object and fills in its metadata between the two.
enum class Phase : std::uint8_t { mutating, validating };

/// Each part is made when it is first asked for, and stays where it is.
class PolicyInputs {
 public:
  PolicyInputs(const Settings& settings, const Request& request, Value object, Phase phase)
      : settings_(settings), request_(request), written_(object), phase_(phase) {}
  PolicyInputs(const PolicyInputs&) = delete;

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Request& request() const { return request_; }
  /// The object as it was given.
  [[nodiscard]] Value written() const { return written_; }

  /// The labels that namespace selectors see. Nothing if the Namespace is not known.
  std::optional<Value> namespace_labels();

  // The values of the variables `object`, `oldObject`, `request` and `namespaceObject`.
  const Value& object();
  const Value& old_object();
  const Value& attributes();
  const Value& namespace_object();

 private:
  Value find_namespace();

  const Settings& settings_;
  const Request& request_;
  Value written_;
  Phase phase_;
  Arena arena_{2048};
  Value object_;
  Value old_;
  Value attributes_;
  Value namespace_;
};

/// A Secret in which all that may be a value counts as not known. What is computed from it may be shown.
Value without_secret_values(Arena& arena, Value secret);

}  // namespace kfast::admission
