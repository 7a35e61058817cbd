#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "validate/rules.h"

// The warnings that several kinds share.
namespace kfast::rules::warnings {

/// The first minor version that sends each of the younger warnings.
enum class Since : std::uint8_t {
  more_node_labels = 31,
  mount_options_annotation = 31,
  mountable_secrets_annotation = 32,
  overlapping_paths = 32,
  addresses_in_all_kinds = 33,
  negative_history_limit = 33,
  preferred_label_values = 33,
  repeated_port_names = 33,
  crd_formats = 34,
  headless_fields = 34,
  prefer_close = 35,
  crd_formats_of_all_types = 36,
  external_ips = 36,
  quota_requests = 36,
};

/// Where each pair of items that clash is a warning, an item meets only so many earlier ones.
constexpr std::size_t kMostCompared = 64;

constexpr bool sends(const Subject& subject, Since warning) {
  return subject.minor >= static_cast<int>(warning);
}

[[gnu::cold]] void warn(const Field& field, Rule rule, std::string message, std::string hint = {});

/// If the object has this annotation. `successor` completes "use ...".
void check_annotation(const Field& metadata, std::string_view key, std::string_view successor);

/// Calls `on_repeat` with each item that has the same text under `key` as an earlier one.
void for_each_repeat(const Field& list, std::string_view key, void (*on_repeat)(const Field& item));

/// For a quantity of bytes. Says whether it warned.
bool check_whole_bytes(const Field& amount);

// addresses.cc
void check_address(const Field& field, const Subject& subject);
void check_address_range(const Field& field, const Subject& subject);

// node_labels.cc
void check_node_label(const Field& field, std::string_view label, const Subject& subject);
/// For a map from labels to values.
void check_node_labels(const Field& labels, const Subject& subject);
/// For a list of requirements, each with a `key`.
void check_node_label_keys(const Field& requirements, const Subject& subject);

// storage.cc
void check_claim_spec(const Field& spec);
/// For a member of a pod's volume or of a PersistentVolume's spec.
void check_volume_plugin(const Field& source, std::string_view plugin, bool is_in_pod);

}  // namespace kfast::rules::warnings
