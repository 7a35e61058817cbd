#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "validate/field.h"

// Ways through maps with many optional fields, and through lists of named items.
namespace kfast::rules {

/// The rule for one optional field.
template <class Context>
struct MemberRule {
  std::string_view key;
  void (*check)(const Field&, const Context&);
};

/// Runs the rule of each member that is set, so that absent fields cost nothing. The table is searched
/// from the top: common fields belong there.
template <class Context, std::size_t kCount>
void check_members(const Field& map, const MemberRule<Context> (&table)[kCount], const Context& context) {
  for (const auto [key, field] : map.entries()) {
    for (const MemberRule<Context>& rule : table) {
      if (rule.key.size() != key.size() || rule.key[0] != key[0] || rule.key != key) continue;
      if (field.is_set()) rule.check(field, context);
      break;
    }
  }
}

/// Exactly one of these members must be set.
bool check_one_member(const Field& map, std::initializer_list<std::string_view> keys);

/// Reports a name that no item of the list called `list_name` has, with the nearest one.
void reject_unknown_name(const Field& name, Value list, std::string_view list_name);

/// Finds the items of a list by name. Only a long list costs an index.
class ItemIndex {
 public:
  using NameOf = std::string_view (*)(Value item);

  explicit ItemIndex(
      Value list, NameOf name_of = [](Value item) { return item["name"].text(); });

  /// Absent if there is no such item.
  [[nodiscard]] Value find(std::string_view text) const;
  [[nodiscard]] bool has(std::string_view text) const { return find(text).exists(); }

 private:
  Value list_;
  NameOf name_of_;
  std::vector<Value> sorted_;
};

}  // namespace kfast::rules
