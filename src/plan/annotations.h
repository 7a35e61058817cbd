#pragma once

#include <string_view>

#include "value/value.h"

// What the annotations of Helm, Argo CD, Flux, kapp and cli-utils say about an object.
namespace kfast {

/// The key of an annotation or label that asks to keep the object; empty if there is none.
struct KeepMarks {
  std::string_view from_prune;
  std::string_view from_any_delete;  ///< Never empty if the first is not.
};

KeepMarks keep_marks_of(Value live);

}  // namespace kfast
