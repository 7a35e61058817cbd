#pragma once

#include <optional>

#include "admission/ledger.h"
#include "plan/graph.h"
#include "run/settings_reader.h"

namespace kfast {

/// Admission for one run, by the cluster's settings and by those of the input.
class ClusterAdmission {
 public:
  ClusterAdmission(Session& session, const Graph& graph, bool must_run);

  /// With no cluster: takes an object for one that it has. The first version of each counts.
  void assume(Value object) { reader_.take(object); }
  /// Reads the settings, and what the input's Pods refer to.
  Task<> prepare();
  [[nodiscard]] bool is_prepared() const { return chain_.has_value(); }
  Task<> until_prepared();

  // These need it to be prepared.
  [[nodiscard]] const admission::Chain& chain() const { return *chain_; }
  [[nodiscard]] admission::Stage stage_of(const Target& target) const { return stages_[target.index]; }
  [[nodiscard]] bool lacks_namespace_of(const Target& target) const {
    return !target.namespace_name.empty() && target.own_namespace == nullptr &&
           reader_.is_known_to_lack({"", "Namespace"}, "", target.namespace_name);
  }
  /// For each target that would be written, in the order of the graph.
  std::vector<Finding> charge(const Target& target, const admission::Charge& charge);

 private:
  using Address = std::tuple<admission::GroupKind, std::string_view, std::string_view>;

  Task<> read_settings();
  [[nodiscard]] std::set<Address> open_references() const;
  void fill_settings();
  void excuse_what_operators_make(admission::SettingsBuilder& builder) const;

  Session& session_;
  bool must_run_;
  Targets targets_;
  std::vector<admission::Stage> stages_;  // By target.
  std::set<Address> references_;
  SettingsReader reader_;
  admission::Settings settings_;
  std::optional<admission::Chain> chain_;
  std::optional<admission::Ledger> ledger_;
  Condition prepared_;
};

}  // namespace kfast
