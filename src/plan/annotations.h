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

/// What is to become of an object that exists already.
struct UpdateMarks {
  bool is_create_only = false;
  bool may_recreate = false;  ///< If it cannot be patched.
};

UpdateMarks update_marks_of(Value manifest);

}  // namespace kfast
