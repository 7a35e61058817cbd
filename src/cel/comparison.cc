#include "cel/comparison.h"

#include "base/ip.h"
#include "cel/amount.h"
#include "cel/collections.h"
#include "cel/moment.h"
#include "cel/semver.h"

namespace kfast::cel {
namespace {

std::uint64_t count_values(Value tree) {
  std::uint64_t count = 1 + tree.text().size() / Workspace::kBytesPerUnit;
  for (const Value item : tree.items()) count += count_values(item);
  for (const Member& member : tree.members()) count += count_values(member.value);
  return count;
}

Datum equal_trees(Workspace& workspace, Value left, Value right) {
  workspace.spend(count_values(left));
  return Datum::of_bool(left == right);
}

// Folds the comparisons of parts. The server visits a map in no fixed order, so there a difference
// outranks a failure.
class Agreement {
 public:
  /// False once the answer is settled.
  bool add(const Datum& same) {
    if (same.is_false() || (same.failed() && !result_.is(Kind::unchecked))) result_ = same;
    return !same.is_false();
  }
  [[nodiscard]] Datum result() const { return result_; }

 private:
  Datum result_ = Datum::of_bool(true);
};

// Whether `item` equals its counterpart in a set or keyed list. Of repeated keys the last counts.
Datum has_counterpart(Workspace& workspace, const Datum& list, const Datum& item) {
  for (std::size_t i = list.size(); i > 0 && !workspace.is_exhausted(); --i) {
    const Datum candidate = item_at(workspace, list, i - 1);
    const Datum same = same_entry(workspace, *list.layout(), candidate, item);
    if (!same.is_false()) return same.failed() ? same : equal(workspace, candidate, item);
  }
  return Datum::of_bool(false);
}

Datum equal_lists(Workspace& workspace, const Datum& left, const Datum& right) {
  if (left.size() != right.size()) return Datum::of_bool(false);
  const bool in_order = left.layout() == nullptr || left.layout()->order == Type::Order::sequence;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const Datum item = item_at(workspace, right, i);
    const Datum same = in_order ? equal(workspace, item_at(workspace, left, i), item)
                                : has_counterpart(workspace, left, item);
    if (!same.is_true()) return same;
  }
  return Datum::of_bool(true);
}

Datum equal_objects(Workspace& workspace, const Datum& left, const Datum& right) {
  if (!is_object(left) || !is_object(right)) return Datum::unchecked("an object is compared with a map");
  if (left.layout()->is_incomplete) return Datum::unchecked("the server adds to the metadata");
  if (left.size() != right.size()) return Datum::of_bool(false);
  Agreement agreement;
  for (const Member& member : left.tree()->members()) {
    if (left.layout()->property(member.name()) == nullptr) {
      // The server overlooks an unknown field that only one side has.
      const Value other = (*right.tree())[member.name()];
      if (other.exists() && !agreement.add(equal_trees(workspace, member.value, other))) break;
      continue;
    }
    // It also overlooks a field that is null on the left. Before 1.34, that is a difference.
    const std::optional<Datum> value = look_up(workspace, left, Datum::of_string(member.name()));
    const std::optional<Datum> other = look_up(workspace, right, Datum::of_string(member.name()));
    if (!value && !workspace.is_before(34)) continue;
    if (!agreement.add(value && other ? equal(workspace, *value, *other) : Datum::of_bool(false))) break;
  }
  return agreement.result();
}

Datum equal_maps(Workspace& workspace, const Datum& left, const Datum& right) {
  if (is_object(left) || is_object(right)) return equal_objects(workspace, left, right);
  if (left.size() != right.size()) return Datum::of_bool(false);
  Agreement agreement;
  for (std::size_t i = 0; i < left.size() && !workspace.is_exhausted(); ++i) {
    const auto [key, value] = entry_at(workspace, left, i);
    const std::optional<Datum> other = look_up(workspace, right, key);
    if (!agreement.add(other ? equal(workspace, value, *other) : Datum::of_bool(false))) break;
  }
  return agreement.result();
}

}  // namespace

long double widened(const Datum& number) {
  if (number.is(Kind::real)) return number.real();
  if (number.is(Kind::integer)) return static_cast<long double>(number.integer());
  return static_cast<long double>(number.unsigned_integer());
}

std::partial_ordering compare(const Datum& left, const Datum& right) {
  if (left.is_number() && right.is_number()) {
    // Against a double, an integer is rounded first.
    if (left.is(Kind::real) || right.is(Kind::real)) {
      return static_cast<double>(widened(left)) <=> static_cast<double>(widened(right));
    }
    return widened(left) <=> widened(right);
  }
  if (left.kind() != right.kind()) return std::partial_ordering::unordered;
  switch (left.kind()) {
    case Kind::boolean:
    case Kind::duration:
      return left.integer() <=> right.integer();
    case Kind::string:
    case Kind::bytes:
      return left.text() <=> right.text();
    case Kind::timestamp: {
      const auto a = left.unbox<Moment>();
      const auto b = right.unbox<Moment>();
      return a.seconds == b.seconds ? a.nanos <=> b.nanos : a.seconds <=> b.seconds;
    }
    case Kind::quantity:
      return left.unbox<Amount>().value <=> right.unbox<Amount>().value;
    case Kind::semver:
      return compare_versions(left.text(), right.text());
    default:
      return std::partial_ordering::unordered;
  }
}

Datum equal(Workspace& workspace, const Datum& left, const Datum& right) {
  if (!workspace.spend(1)) return Workspace::over_budget();
  if (left.failed()) return left;
  if (right.failed()) return right;
  if (left.is(Kind::null) || right.is(Kind::null)) return Datum::of_bool(left.kind() == right.kind());
  if (left.kind() != right.kind() && !(left.is_number() && right.is_number())) {
    // On the server these answer with an error, which some callers overlook.
    if (left.layout() || left.kind() >= Kind::url) return Datum::unchecked("unlike types are compared");
    return Datum::of_bool(false);
  }
  switch (left.kind()) {
    case Kind::list:
      return equal_lists(workspace, left, right);
    case Kind::map:
      return equal_maps(workspace, left, right);
    case Kind::hidden:
      return equal_trees(workspace, *left.tree(), *right.tree());
    case Kind::lazy:
      return Datum::unchecked("all variables are compared at once");
    case Kind::optional:
      if (left.size() == 0 || right.size() == 0) return Datum::of_bool(left.size() == right.size());
      return equal(workspace, left.child(0), right.child(0));
    case Kind::type:
      return Datum::of_bool(left.integer() == right.integer());
    case Kind::ip:
      return Datum::of_bool(left.unbox<IpAddress>() == right.unbox<IpAddress>());
    case Kind::cidr:
      return Datum::of_bool(left.unbox<IpRange>() == right.unbox<IpRange>());
    case Kind::quantity:
      if (right.unbox<Amount>().is_sum)
        return Datum::error("the server cannot compare a sum with ==; use compareTo()");
      return Datum::of_bool(std::is_eq(compare(left, right)));
    case Kind::url:
      return left.text() == right.text() ? Datum::of_bool(true) : Datum::unchecked("URLs are compared");
    case Kind::string:
    case Kind::bytes:
    case Kind::format:
      workspace.spend_bytes(std::min(left.size(), right.size()));
      return Datum::of_bool(left.text() == right.text());
    case Kind::semver:
      workspace.spend_bytes(left.size() + right.size());
      [[fallthrough]];
    default:
      return Datum::of_bool(std::is_eq(compare(left, right)));
  }
}

Datum unequal(Workspace& workspace, const Datum& left, const Datum& right) {
  const Datum same = equal(workspace, left, right);
  return same.is(Kind::unchecked) ? same : Datum::of_bool(!same.is_true());
}

}  // namespace kfast::cel
