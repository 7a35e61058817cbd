#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/quantity.h"
#include "node/findings.h"

namespace kfast::node {

/// The request and the limit of one resource.
struct Demand {
  std::optional<Quantity> request;
  std::optional<Quantity> limit;
};

struct Resources {
  Demand cpu;
  Demand memory;
};

struct Container {
  enum class Role : std::uint8_t { regular, init, sidecar, ephemeral };

  std::string_view name;
  Role role = Role::regular;
  Resources resources;
  std::uint32_t offset = kNoOffset;
};

/// A Pod, or the one that a template makes, with the requests that the API server fills in.
struct Pod {
  const Object* object = nullptr;
  std::vector<Container> containers;
  std::optional<Resources> own_resources;  ///< `spec.resources`.
  std::string_view stored_qos_class;
  std::string_view critical_as;  ///< Why the kubelet counts it as critical; empty if it does not.

  [[nodiscard]] std::string_view qos_class(bool heeds_own_resources) const;
};

/// Whether the object is a Pod or holds the template of one.
bool has_pod(const Object& object);

/// Nothing if its containers or their resources are malformed, which is reported.
std::optional<Pod> read_pod(const Object& object, Findings& findings);

}  // namespace kfast::node
