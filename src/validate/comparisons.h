#pragma once

#include <array>
#include <optional>
#include <set>
#include <string_view>

#include "validate/field.h"

// Checks that set values beside each other: the items of a list, or a field and its live value.
namespace kfast::rules {

/// Whether a list has this string among its items.
bool lists(Value list, std::string_view text);

/// What makes two items the same.
struct Identity {
  std::array<std::string_view, 4> texts;
  std::int64_t number = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison with 0.
  auto operator<=>(const Identity&) const = default;
};

/// Short lists, which nearly all are, are searched without allocating; long ones in n log n.
class SeenIdentities {
 public:
  /// Remembers it too.
  bool is_new(const Identity& identity);

 private:
  std::array<Identity, 16> first_;
  std::size_t count_ = 0;
  std::set<Identity> rest_;
};

/// Rejects each item with the identity of an earlier one. `identify` gives nothing for an item that
/// does not count; `what` completes "repeats the ... of an earlier item".
void check_unique(const Field& list, std::string_view what, std::optional<Identity> (*identify)(Value item));

/// The same by each item's text, or by the text under its `key`. Empty and unset are the same text.
void check_unique(const Field& list, std::string_view key = {});

/// Equal, taking unset for the same as "", 0, false and a list or map with nothing in it. The server
/// tells some of these apart, so it finds every difference that this does, and a few more.
bool is_equivalent(Value one, Value other);

/// Reports that an update may not change this field.
void reject_change(const Field& field);

/// For a field that no update may change.
void check_unchanged(const Field& field, Value old);

/// The same for text with a default.
void check_unchanged(const Field& field, Value old, std::string_view fallback);

}  // namespace kfast::rules
