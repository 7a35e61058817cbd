#pragma once

#include <map>
#include <optional>
#include <set>

#include "admission/ledger.h"
#include "offline/criteria.h"
#include "offline/survey.h"
#include "plan/order.h"

namespace kfast {

/// Admission for one input, by the given objects and by the input's own settings.
class InputAdmission {
 public:
  InputAdmission(const Criteria& criteria, const Survey& survey);

  /// Takes the settings among the input's next objects, and gives the stage of each object.
  std::vector<admission::Stage> gather(std::span<const Object> objects);
  /// After the last of them.
  void complete();

  /// As an update if the object is among the given ones. Safe on any number of threads.
  admission::Charge judge(const Object& object, const Judge& rules, admission::Stage stage,
                          std::vector<Finding>& findings) const;
  /// For each object in turn.
  void charge(const Object& object, const admission::Charge& charge, std::vector<Finding>& findings);

 private:
  using Identity = std::tuple<admission::GroupKind, std::string_view, std::string_view>;

  [[nodiscard]] std::string_view namespace_of(const Object& object) const;
  /// The given version of an object of the input, and the two merged; or nothing and the object itself.
  std::pair<Value, Value> applied(Arena& arena, const Object& object) const;

  const Criteria& criteria_;
  admission::ParameterKinds parameters_;
  admission::Settings settings_;
  admission::SettingsBuilder builder_{settings_, criteria_.known, parameters_};
  std::map<Identity, const Object*> given_;
  std::set<std::string> charged_;  // An object that is defined twice counts once.
  Stretches stretches_;
  std::optional<admission::Chain> chain_;
  std::optional<admission::Ledger> ledger_;
};

}  // namespace kfast
