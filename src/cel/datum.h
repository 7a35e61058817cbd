#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cel/type.h"
#include "value/value.h"

namespace kfast::cel {

class LazyFields;

/// A value that an expression computes, or the reason that there is none. It owns nothing: text and
/// children live in a Workspace, a Program or a manifest.
class Datum {
 public:
  Datum() = default;
  static Datum of_bool(bool flag) { return {Kind::boolean, flag ? 1U : 0U}; }
  static Datum of_integer(std::int64_t number) { return {Kind::integer, static_cast<std::uint64_t>(number)}; }
  static Datum of_size(std::size_t size) { return {Kind::integer, size}; }
  static Datum of_unsigned(std::uint64_t number) { return {Kind::unsigned_integer, number}; }
  static Datum of_real(double number) { return {Kind::real, std::bit_cast<std::uint64_t>(number)}; }
  static Datum of_duration(std::int64_t nanos) { return {Kind::duration, static_cast<std::uint64_t>(nanos)}; }
  static Datum of_type(Kind kind) { return {Kind::type, static_cast<std::uint64_t>(kind)}; }
  static Datum none() { return {Kind::optional, 0}; }

  // These refer to their argument, which must outlive the datum.
  static Datum of_text(Kind kind, std::string_view text) { return {kind, text.size(), text.data()}; }
  static Datum of_string(std::string_view text) { return of_text(Kind::string, text); }
  static Datum error(std::string_view why) { return of_text(Kind::error, why); }
  static Datum unchecked(std::string_view why) { return of_text(Kind::unchecked, why); }
  /// A list; an optional, with one child; or a map, with keys and values by turns.
  static Datum of_children(Kind kind, std::span<const Datum> children, const Type* layout = nullptr) {
    return {kind, kind == Kind::map ? children.size() / 2 : children.size(), children.data(), layout};
  }
  /// A part of a manifest, whose children are converted when they are asked for.
  static Datum of_tree(Kind kind, const Value& tree, const Type& layout) {
    Datum datum(kind, tree.size(), &tree, &layout);
    datum.is_tree_ = true;
    return datum;
  }
  /// The same without a schema. A member whose value is absent stands for one that is not known.
  static Datum of_untyped(const Value& value);
  static Datum of_lazy(const LazyFields& fields) { return {Kind::lazy, 0, &fields}; }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] bool failed() const { return kind_ >= Kind::error; }
  [[nodiscard]] bool is_number() const { return kind_ >= Kind::integer && kind_ <= Kind::real; }
  [[nodiscard]] bool is_true() const { return is(Kind::boolean) && bits_ == 1; }
  [[nodiscard]] bool is_false() const { return is(Kind::boolean) && bits_ == 0; }

  // Each of these needs a datum of the right kind.
  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(bits_); }  ///< Or duration.
  [[nodiscard]] std::uint64_t unsigned_integer() const { return bits_; }
  [[nodiscard]] double real() const { return std::bit_cast<double>(bits_); }
  [[nodiscard]] std::string_view text() const { return {static_cast<const char*>(data_), bits_}; }
  /// Bytes of text, items of a list, entries of a map; 0 or 1 for an optional.
  [[nodiscard]] std::size_t size() const { return bits_; }
  /// Not for a part of a manifest.
  [[nodiscard]] const Datum& child(std::size_t index) const {
    return static_cast<const Datum*>(data_)[index];
  }
  [[nodiscard]] const LazyFields& lazy_fields() const { return *static_cast<const LazyFields*>(data_); }
  /// What Workspace::box was given.
  template <class T>
  [[nodiscard]] T unbox() const {
    T content;
    std::memcpy(&content, data_, sizeof content);
    return content;
  }

  /// Null unless this is a list, map or hidden part of a manifest.
  [[nodiscard]] const Value* tree() const { return is_tree_ ? static_cast<const Value*>(data_) : nullptr; }
  /// The schema's type for a list or map that comes from a manifest with a schema, else null.
  [[nodiscard]] const Type* layout() const { return layout_; }

 private:
  Datum(Kind kind, std::uint64_t bits, const void* data = nullptr, const Type* layout = nullptr)
      : kind_(kind), bits_(bits), data_(data), layout_(layout) {}

  Kind kind_ = Kind::null;
  bool is_tree_ = false;
  std::uint64_t bits_ = 0;
  const void* data_ = nullptr;
  const Type* layout_ = nullptr;
};

inline Datum Datum::of_untyped(const Value& value) {
  switch (value.type()) {
    case Value::Type::string:
      return of_string(value.text());
    case Value::Type::list:
    case Value::Type::map: {
      Datum datum(value.is_map() ? Kind::map : Kind::list, value.size(), &value);
      datum.is_tree_ = true;
      return datum;
    }
    case Value::Type::boolean:
      return of_bool(value.is_true());
    case Value::Type::integer:
      return of_integer(value.integer());
    case Value::Type::real:
      return of_real(value.number());
    case Value::Type::null:
      return {};
    case Value::Type::absent:
      break;
  }
  return unchecked("it reads what only the server knows");
}

class LazyFields {
 public:
  /// Nothing if there is no such field.
  [[nodiscard]] virtual std::optional<Datum> field(std::string_view name) const = 0;

 protected:
  ~LazyFields() = default;
};

/// A look into a list or map of a manifest, whether or not the key was there.
struct Read {
  const Value* container;
  Datum key;
};

/// The memory and the budget of evaluations, for one thread. A step costs one unit, and so do
/// kBytesPerUnit bytes that are scanned or stored; so the budget bounds both time and memory.
class Workspace {
 public:
  static constexpr std::size_t kBytesPerUnit = 16;
  /// Room for whatever the server's own limit for a rule, a million of its larger units, allows.
  static constexpr std::uint64_t kDefaultBudget = 4'000'000;

  explicit Workspace(std::uint64_t budget = kDefaultBudget, int minor_version = INT32_MAX)
      : budget_(budget), minor_version_(minor_version), arena_(512) {}

  /// Whether to behave like a server older than 1.`minor`.
  [[nodiscard]] bool is_before(int minor) const { return minor_version_ < minor; }

  /// False once the budget is overdrawn. Whatever is computed after that counts for nothing.
  bool spend(std::uint64_t units) {
    spent_ += units;
    return !is_exhausted();
  }
  bool spend_bytes(std::uint64_t bytes) { return spend(bytes / kBytesPerUnit); }
  [[nodiscard]] bool is_exhausted() const { return spent_ > budget_; }
  [[nodiscard]] std::uint64_t spent() const { return spent_; }
  static Datum over_budget() { return Datum::unchecked("it costs too much to evaluate"); }

  /// From now on, notes in `reads` what leads to a result. The items that a loop passes over are left out.
  void trace(std::vector<Read>& reads) { reads_ = &reads; }
  [[nodiscard]] std::vector<Read>* reads() const { return reads_; }

  // These copy their argument.
  Datum text(Kind kind, std::string_view text);
  Datum string(std::string_view content) { return text(Kind::string, content); }
  Datum error(std::string_view why) { return text(Kind::error, why); }
  Datum list(std::span<const Datum> items, const Type* layout = nullptr);
  /// From keys and values by turns. The keys must differ from each other.
  Datum map(std::span<const Datum> entries);
  /// An optional that holds the value; a failure stays what it is.
  Datum some(const Datum& value);
  template <class T>
  Datum box(Kind kind, const T& content) {
    return text(kind, {reinterpret_cast<const char*>(&content), sizeof content});
  }

 private:
  Datum with_children(Kind kind, std::span<const Datum> children, const Type* layout);

  std::uint64_t budget_;
  int minor_version_;
  std::uint64_t spent_ = 0;
  std::vector<Read>* reads_ = nullptr;
  Arena arena_;
};

/// A part of a manifest as its schema types it. `value` and `type` must outlive the datum.
Datum from_manifest(Workspace& workspace, const Value& value, const Type& type);

}  // namespace kfast::cel
