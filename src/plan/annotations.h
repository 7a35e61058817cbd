#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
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

/// When something is written. The members of a set go in `apply`, and hooks in the phases that they name.
enum class Phase : std::uint8_t {
  pre_install,
  pre_upgrade,
  apply,
  post_install,
  post_upgrade,
  on_failure,
  pre_rollback,
  post_rollback,
  pre_delete,
  post_delete,
};

inline std::string_view word_for(Phase phase) {
  constexpr std::array<std::string_view, 10> kWords = {
      "pre-install", "pre-upgrade",  "apply",         "post-install", "post-upgrade",
      "on-failure",  "pre-rollback", "post-rollback", "pre-delete",   "post-delete"};
  return kWords[static_cast<std::size_t>(phase)];
}

constexpr std::string_view kDependsOn = "config.kubernetes.io/depends-on";

/// An object that `depends-on` names. It refers to the annotation's text.
struct Dependency {
  std::string_view group;
  std::string_view kind;
  std::string_view namespace_name;
  std::string_view name;

  /// As `identity_of` gives it.
  [[nodiscard]] std::string identity() const;
};

struct OrderMarks {
  std::int64_t wave = 0;  ///< For a Helm hook, its weight.
  std::vector<Dependency> dependencies;

  // These are for a hook.
  std::vector<Phase> phases;  ///< Empty for one that never runs, such as a test.
  bool is_from_argo = false;
  bool is_deleted_before_run = false;
  bool is_deleted_on_success = false;
  bool is_deleted_on_failure = false;
};

struct BadMark {
  std::string_view key;
  std::string message;
};

bool is_hook(Value manifest);
tl::expected<OrderMarks, BadMark> order_marks_of(Value manifest);

}  // namespace kfast
