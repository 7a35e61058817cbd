#pragma once

#include <span>
#include <vector>

#include "manifest/batch.h"
#include "offline/criteria.h"
#include "offline/input_admission.h"
#include "offline/verdicts.h"

namespace kfast {

/// Judges the objects of one batch by their kinds. Many may work at once, while nothing is added to the known
/// kinds.
class BatchJudge {
 public:
  BatchJudge(const Batch& batch, const Criteria& criteria) : batch_(batch), criteria_(criteria) {}

  /// Whether a CRD could define one of its kinds, or redefine it.
  bool has_custom_kinds();
  /// Whether a CRD could define one that is unknown so far.
  bool lacks_a_crd();

  /// Each object by itself.
  Verdicts judge();

  /// With admission, in two steps: the first on any thread, and the second for each batch in turn.
  void admit(const InputAdmission& admission, std::span<const admission::Stage> stages);
  Verdicts charge(InputAdmission& admission);

 private:
  struct Kind {
    std::string_view api_version;
    std::string_view name;
    std::optional<Judge> judge;
    bool is_rejected = false;
    bool is_skipped = false;
    bool may_have_crd = false;
  };
  struct Admitted {
    std::vector<Finding> findings;
    admission::Charge charge;
  };

  const Kind& kind_of(const Object& object);
  template <class Check>
  Verdicts verdicts_by(Check check);

  const Batch& batch_;
  const Criteria& criteria_;
  std::vector<Kind> kinds_;
  std::vector<Admitted> admitted_;
};

/// For an input that is in memory as a whole, with its CRDs among the known kinds.
Verdicts judge_whole_input(const Batch& batch, const Criteria& criteria);

}  // namespace kfast
