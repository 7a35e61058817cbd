#pragma once

#include <chrono>
#include <string>

#include "base/result.h"
#include "value/value.h"

// What a deploy keeps in the annotations of its set's parent. docs/deploy.md describes the format.
namespace kfast {

struct SetRecord {
  struct Lock {
    std::string id;  ///< Empty if nobody holds it.
    std::string holder;
    std::string renewed;
    std::chrono::seconds duration{0};
  };

  /// A deploy has come to its end, or another tool made the set.
  bool is_installed = false;
  Lock lock;

  /// `parent` may be absent. Fails for the format of a later release.
  static Result<SetRecord> of(Value parent);
};

/// `object` with the record's annotations. It is a parent to create, or a merge patch.
Value with_record(Arena& arena, Value object, const SetRecord& record);

// JSON patches that fail unless the lock with this id is held.
std::string renewal_patch(const SetRecord::Lock& lock);
std::string release_patch(const SetRecord& record);

}  // namespace kfast
