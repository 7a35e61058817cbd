#pragma once

#include <string_view>

#include "validate/checks.h"

namespace kfast::rules::volume {

bool has_no_parent_step(std::string_view path);

constexpr TextRule kNoParentStep{has_no_parent_step, "a path without '..' as a step"};
constexpr TextRule kDescendingPath{
    [](std::string_view path) { return !path.starts_with('/') && has_no_parent_step(path); },
    "a relative path without '..' as a step"};

void check_access_modes(const Field& modes);
void check_volume_mode(const Field& mode);

/// A required quantity above zero.
void check_storage_size(const Field& size);

/// Where a source stands. Some ask for more in one place than in the other.
struct SourcePlace {
  bool is_persistent = false;
  std::string_view volume_name;
};

/// Whether `key` names a source of storage outside the cluster, such as `nfs` or `csi`.
bool is_storage_source(std::string_view key);

/// Does nothing for any other key.
void check_storage_source(std::string_view key, const Field& source, const SourcePlace& place);

}  // namespace kfast::rules::volume
