#pragma once

#include <cstddef>
#include <string_view>

namespace kfast {

constexpr int kNever = 10000;

/// A feature gate of the API server, with the minor versions at which its state changes.
struct GateEntry {
  std::string_view name;
  int since;                  ///< An older server lacks it.
  int on_since = kNever;      ///< By default.
  int locked_since = kNever;  ///< From here on it cannot be switched off.
};

/// The gates that decide whether a manifest is accepted, by name.
constexpr GateEntry kGates[] = {
    {"ContainerRestartRules", 34, 35}, {"EnvFiles", 34, 35},     {"HPAScaleToZero", 16, 37},
    {"ImageVolume", 31, 35, 36},       {"SELinuxMount", 30, 37},
};

constexpr std::size_t kGateCount = std::size(kGates);

/// A row of kGates. It is written as the gate's name, and a name that the table lacks does not compile.
class Gate {
 public:
  consteval Gate(const char* name) {
    while (kGates[index_].name != name) ++index_;
  }

  [[nodiscard]] constexpr std::size_t index() const { return index_; }

 private:
  std::size_t index_ = 0;
};

}  // namespace kfast
