#pragma once

#include <set>
#include <span>
#include <string>

#include "admission/settings.h"
#include "schema/known_kinds.h"

// Which objects admission reads, and how they get into the Settings.
namespace kfast::admission {

/// Beside a cluster's exported schemas.
constexpr std::string_view kSettingsFileName = "admission.json";

enum class Role : std::uint8_t {
  none,
  rule,     ///< It can make the server refuse, change or warn of other objects.
  webhook,  ///< It can turn an error into a warning.
  context,  ///< It matters only under a rule, as a Namespace's labels do.
  keyed,    ///< A ConfigMap or Secret, of which only the keys count.
};

struct SettingKind {
  GroupKind kind;
  Role role;
};

std::span<const SettingKind> setting_kinds();

std::set<std::string> groups_of_settings();

Role role_of(GroupKind kind, Value object);

/// The kinds that policies take their parameters from.
class ParameterKinds {
 public:
  /// Does nothing for an object that is no policy with parameters.
  void add_those_of(GroupKind kind, Value object);
  void add(const ParameterKinds& others) { kinds_.insert(others.kinds_.begin(), others.kinds_.end()); }

  [[nodiscard]] bool has(GroupKind kind) const;
  /// Group and kind.
  [[nodiscard]] const std::set<std::pair<std::string, std::string>>& all() const { return kinds_; }

 private:
  std::set<std::pair<std::string, std::string>> kinds_;
};

GroupKind group_kind_of(Value object);

/// Fills Settings with objects as the server stores them.
class SettingsBuilder {
 public:
  SettingsBuilder(Settings& settings, KnownKinds& known, const ParameterKinds& parameters)
      : settings_(settings), known_(known), parameters_(parameters) {}

  /// Whether admission may read the object.
  [[nodiscard]] bool wants(GroupKind kind, Value object) const {
    return role_of(kind, object) != Role::none || parameters_.has(kind);
  }
  /// `otherwise` is the namespace of an object that needs one and names none.
  void add(Value object, std::string_view otherwise, Stage written_at = 0);
  /// For an object that something else may make, with any keys.
  void add_expected(GroupKind kind, std::string_view namespace_name, std::string_view name);

 private:
  Settings& settings_;
  KnownKinds& known_;
  const ParameterKinds& parameters_;
};

/// The object with its `metadata.namespace` as the server sets it. `namespace_name` is empty if it has none.
Value placed_in(Arena& arena, Value object, std::string_view namespace_name);

}  // namespace kfast::admission
