#pragma once

#include <set>
#include <string>

#include "repo/unknown_values.h"

namespace kfast::repo {

/// The rules of admission whose verdict rests on an unknown value.
struct AdmissionDoubt {
  std::set<std::string> for_itself;
  std::set<std::string> for_its_set;  ///< Where other objects are judged by this one.
};

AdmissionDoubt admission_doubt(const Object& object, const UnknownValues& unknowns);

}  // namespace kfast::repo
