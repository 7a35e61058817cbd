#pragma once

#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "value/value.h"

namespace kfast {

/// How many lists and maps may stand inside each other. Large CRDs reach about 40.
constexpr std::size_t kMaxDepth = 256;

struct SyntaxError {
  enum class Cause : std::uint8_t { grammar, encoding, limit };

  std::uint32_t offset = 0;
  std::string message;  ///< Never quotes the input, which may be a Secret.
  Cause cause = Cause::grammar;
};

template <class T>
using Parsed = tl::expected<T, SyntaxError>;

[[nodiscard]] tl::unexpected<SyntaxError> syntax_error(
    std::size_t offset, std::string message, SyntaxError::Cause cause = SyntaxError::Cause::grammar);
[[nodiscard]] tl::unexpected<SyntaxError> not_utf8(std::size_t offset);

[[nodiscard]] tl::unexpected<SyntaxError> too_deep(std::size_t offset);

/// A key that was written twice in one map. The later one won.
struct DuplicateKey {
  Value earlier;
  Value later;
};

/// What the readers share: the children of open lists and maps wait on two stacks, and move to the
/// arena when their parent closes. So a value costs no allocation of its own.
class TreeBuilder {
 public:
  explicit TreeBuilder(Arena& arena) : arena_(arena) {}

  [[nodiscard]] Arena& arena() const { return arena_; }

  [[nodiscard]] std::size_t open_list() const { return items_.size(); }
  void add_item(Value item) { items_.push_back(item); }
  Value close_list(std::size_t opened) {
    const Value list = Value::of_list(arena_, std::span(items_).subspan(opened));
    items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(opened), items_.end());
    return list;
  }

  [[nodiscard]] std::size_t open_map() const { return member_count_; }
  [[gnu::always_inline]] void add_member(Value key, Value value) {
    if (member_count_ == members_.size()) members_.resize(2 * member_count_ + 32);
    members_[member_count_].key = key;
    members_[member_count_++].value = value;
  }
  /// Of equal keys the last wins.
  Value close_map(std::size_t opened) {
    if (may_repeat_a_key(members_since(opened))) drop_overridden(opened);
    const Value map = Value::of_map(arena_, members_since(opened));
    member_count_ = opened;
    return map;
  }

  /// The keys that were written twice since the last restart.
  [[nodiscard]] std::vector<DuplicateKey>& duplicates() { return duplicates_; }

  /// Forgets the document before, finished or not.
  void restart() {
    items_.clear();
    member_count_ = 0;
    duplicates_.clear();
  }

 private:
  static bool may_repeat_a_key(std::span<const Member> members) {
    if (members.size() > Value::kSmallMap) return true;
    for (std::size_t i = 1; i < members.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (is_same_name(members[i].name(), members[j].name())) return true;
      }
    }
    return false;
  }
  std::span<Member> members_since(std::size_t opened) {
    return {members_.data() + opened, member_count_ - opened};
  }
  void drop_overridden(std::size_t opened);

  Arena& arena_;
  std::vector<Value> items_;
  // With a count of our own, a member goes from registers to its place; push_back copies it through memory.
  std::vector<Member> members_;
  std::size_t member_count_ = 0;
  std::vector<DuplicateKey> duplicates_;
};

}  // namespace kfast
