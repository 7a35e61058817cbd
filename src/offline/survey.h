#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "admission/setting_kinds.h"
#include "manifest/object.h"

namespace kfast {

/// What a first look at an input shows of how its objects bear on each other. It keeps only hashes of them.
class Survey {
 public:
  /// `otherwise` is the namespace of an object that names none.
  void add(std::span<const Object> objects, std::string_view otherwise);
  void add(const Survey& other);

  /// Whether a workload wants a key that the input's own ConfigMap or Secret lacks.
  [[nodiscard]] bool misses_a_key();

  bool has_rules = false;
  bool has_webhooks = false;
  admission::ParameterKinds parameters;

 private:
  struct WantedKey {
    std::uint64_t object;
    std::uint64_t key;
  };

  std::vector<std::uint64_t> defined_;  // ConfigMaps and Secrets, and each of their keys.
  std::vector<WantedKey> wanted_;
};

}  // namespace kfast
