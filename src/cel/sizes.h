#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cel/estimate.h"
#include "cel/syntax.h"

// What the estimate of cost knows of the sizes of values.
namespace kfast::cel {

/// In characters, bytes, items or entries.
struct Size {
  std::uint64_t least = 0;
  Estimate most;

  static Size exactly(std::uint64_t size) { return {size, {size}}; }
  static Size unknown(const Node& node) { return {0, {UINT64_MAX, {}, node.offset}}; }
};

Size operator+(const Size& left, const Size& right);
Size operator*(const Size& left, const Size& right);
/// Covers both.
Size either_size(const Size& one, const Size& other);

/// The steps from a variable to a value. Paths share their storage as slices do in Go, because the server's
/// do: where there is room, a new step overwrites the last of a sibling path, whose size is then the
/// wrong field's. That changes the estimate of quite ordinary nested loops.
class SizePath {
 public:
  static constexpr std::string_view kElement = "@element";
  static constexpr std::string_view kKey = "@key";
  static constexpr std::string_view kIndex = "@index";

  [[nodiscard]] SizePath then(std::string_view step) const;

  /// The type that the path leads to now, or null.
  [[nodiscard]] const Type* follow(const CostModel& model) const;

 private:
  std::shared_ptr<std::vector<std::string_view>> steps_;
  std::size_t length_ = 0;
};

/// Nothing for null.
std::optional<Size> declared_size(const Type* type);

struct SizedArgument {
  const Node* node = nullptr;
  std::optional<Size> measured;
  /// The libraries look again, if the size was not found at first.
  Size for_libraries;
  Size item;  ///< Of the items of a list.

  [[nodiscard]] Size size() const { return measured.value_or(Size::unknown(*node)); }
};

/// Of a call itself, without that of its arguments.
struct CallCost {
  Estimate cost{1};
  std::optional<Size> result;
};

/// The worst over the overloads that fit. The receiver of a method is the first argument.
CallCost cost_of_call(const Node& call, std::span<const SizedArgument> arguments, int minor_version);

CallCost cost_of_sorting(const Size& list, Kind key);

}  // namespace kfast::cel
