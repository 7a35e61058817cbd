#pragma once

#include <functional>
#include <map>
#include <set>

#include "admission/setting_kinds.h"
#include "run/session.h"

namespace kfast {

/// Reads from the cluster what admission goes by. What it may not read, it notes and goes on without. A kind
/// that the server lacks has no objects.
class SettingsReader {
 public:
  using Namespaces = std::vector<std::string_view>;
  using Filter = std::function<bool(Value)>;

  explicit SettingsReader(Session& session) : session_(session) {}

  /// With no namespace, in all of them.
  Task<> list(admission::GroupKind kind, std::string_view namespace_name = {}, Filter filter = {});
  Task<> get(admission::GroupKind kind, std::string_view namespace_name, std::string_view name);
  /// For Namespaces, those with these names. If there are many, it tries one list of all first.
  Task<> list_in(admission::GroupKind kind, const Namespaces& namespaces);

  /// What the bindings among `policies` refer to, for objects in these namespaces, or else in any.
  Task<> read_parameters(const admission::Settings& policies, const Namespaces& namespaces,
                         bool reads_secrets);

  /// As if it had been read.
  void take(Value object);

  /// Each once, without `managedFields`.
  [[nodiscard]] const std::vector<Value>& objects() const { return objects_; }
  [[nodiscard]] Value find(admission::GroupKind kind, std::string_view namespace_name,
                           std::string_view name) const;
  /// For a name that was asked for.
  [[nodiscard]] bool is_known_to_lack(admission::GroupKind kind, std::string_view namespace_name,
                                      std::string_view name) const;
  /// For each collection of which all that was asked for could be read.
  void mark_complete(admission::Settings& settings) const;
  /// Names all that could not be read, if there is any.
  void report_gaps(Severity severity, std::string_view consequence) const;

 private:
  using Place = std::pair<admission::GroupKind, std::string_view>;

  Task<Answer<std::string>> try_to_list(const Resource& resource, std::string_view namespace_name,
                                        Filter filter);
  [[nodiscard]] const Resource* find_resource(admission::GroupKind kind) const;
  void note_read(const Resource& resource, std::string_view namespace_name, const Refusal* refusal);

  Session& session_;
  Arena arena_;
  std::vector<Value> objects_;
  std::map<std::pair<Place, std::string_view>, Value> by_name_;
  std::map<Place, bool> is_whole_;
  std::set<std::string> forbidden_;
  std::map<std::string, std::string> failed_;  // With the reason.
};

/// Settings with only the policies and bindings among the objects, which tell the parameters to read.
void add_policies(std::span<const Value> objects, admission::Settings& settings);

}  // namespace kfast
