#pragma once

#include <set>
#include <string>

#include "base/result.h"
#include "plan/target.h"

// The form in which kubectl keeps track of a set of objects.
namespace kfast {

/// The label of a member. Its value is the set's id.
constexpr std::string_view kPartOf = "applyset.kubernetes.io/part-of";
/// The label of a CRD whose resources may be parents.
constexpr std::string_view kParentType = "applyset.kubernetes.io/is-parent-type";

/// The label of a hook's object. Its value is the id of the set that ran it.
constexpr std::string_view kHookOf = "kfast/hook-of";

/// The id of the set that the object is a member of, or empty.
inline std::string_view set_of(Value object) { return object["metadata"]["labels"][kPartOf].text(); }

/// Where a set's members may be.
struct SetContents {
  std::set<std::string> kinds;       ///< As `Kind.group`.
  std::set<std::string> namespaces;  ///< Beside the parent's.

  void add(const SetContents& other);
  void remove(const SetContents& other);
  bool operator==(const SetContents&) const = default;
};

/// A set, known by the address of its parent.
class ApplySet {
 public:
  /// `flag` is what `--applyset` gave.
  static Result<ApplySet> named(std::string_view flag, std::string_view namespace_name,
                                const Resources& resources);

  [[nodiscard]] const Target& parent() const { return parent_; }
  [[nodiscard]] const std::string& id() const { return id_; }

  /// Fails if the object is not this set's parent.
  [[nodiscard]] Result<SetContents> contents_of(Value live_parent, const Resources& resources) const;
  /// The parent as JSON. With a version, it holds only for that one.
  [[nodiscard]] std::string parent_with(const SetContents& contents, std::string_view resource_version) const;

  /// The target's manifest with the set's label for a member or a hook.
  [[nodiscard]] Result<Value> labelled(Arena& arena, const Target& target) const;
  /// Makes room in `contents` for a member of that collection.
  void include(SetContents& contents, const Collection& collection) const;

 private:
  explicit ApplySet(const Target& parent);
  [[nodiscard]] std::string advice_on_name() const;

  Target parent_;
  std::string id_;
};

}  // namespace kfast
