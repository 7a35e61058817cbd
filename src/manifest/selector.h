#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "value/value.h"

namespace kfast {

/// A label selector as `-l` takes it. The empty one matches everything.
class Selector {
 public:
  struct Requirement {
    enum class Test : std::uint8_t { exists, is_missing, is_in, is_not_in, is_above, is_below };

    std::string key;
    Test test = Test::exists;
    std::vector<std::string> values;
  };

  static Result<Selector> parse(std::string_view text);

  [[nodiscard]] bool empty() const { return requirements_.empty(); }
  [[nodiscard]] bool matches(Value labels) const;

 private:
  std::vector<Requirement> requirements_;
};

}  // namespace kfast
