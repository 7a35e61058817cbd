#pragma once

#include <string_view>

#include "value/edit.h"

namespace kfast {

/// Holds the manifest that was last applied client-side, as JSON.
constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";

/// Marks an object that outgrew kLastApplied and is applied server-side ever since.
constexpr std::string_view kServerSideMark = "kfast/server-side";

/// The server's limit for all of an object's annotations, keys included.
constexpr std::size_t kMostAnnotationBytes = 256 << 10;

inline Value annotation(Value object, std::string_view key) { return object["metadata"]["annotations"][key]; }

/// An absent value removes the annotation.
inline Value with_annotation(Arena& arena, Value object, std::string_view key, Value value) {
  return with(arena, object, {"metadata", "annotations", key}, value);
}

inline Value without_managed_fields(Arena& arena, Value object) {
  return with(arena, object, {"metadata", "managedFields"}, {});
}

}  // namespace kfast
