#pragma once

#include "validate/features.h"

// What the kinds of dynamic resource allocation share.
namespace kfast::rules::cluster {

/// The shapes changed from version to version, so only this one is judged in full.
constexpr std::string_view kDevicesVersion = "resource.k8s.io/v1";

/// Before this, a claim keeps its tolerations whatever the gate DRADeviceTaints says.
constexpr int kGatedTolerationsSince = 35;

/// The name of an attribute or a capacity, with or without a domain.
bool is_device_property(std::string_view text);

/// That of a taint, or of a toleration if it has one.
void check_device_effect(const Field& effect, int minor);

/// The `attributes`, `capacity` and `nodeAllocatableResourceMappings` of a device in a ResourceSlice.
void check_device_properties(const Field& device, const Subject& slice);

/// Whether the server keeps a field of a ResourceSlice: it is set, and its gate is on or `is_used` holds for
/// one of the live object's devices.
bool is_kept_in_slice(const Field& field, const Subject& slice, Gate gate, bool (*is_used)(Value device));

bool has_list_attributes(Value device);

}  // namespace kfast::rules::cluster
