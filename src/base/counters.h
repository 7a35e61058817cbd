#pragma once

#include <cstddef>
#include <map>
#include <string>

namespace kfast {

/// What `--stats` shows. Each is counted where the thing happens.
struct Counters {
  std::size_t objects = 0;
  std::size_t kubeconfig_loads = 0;
  std::size_t ca_loads = 0;
  std::size_t connections = 0;
  std::size_t requests = 0;
  std::size_t retries = 0;
  std::size_t schema_downloads = 0;
  std::size_t schema_parses = 0;
  std::size_t schema_cache_hits = 0;

  [[nodiscard]] std::map<std::string, std::size_t> by_name() const {
    return {{"objects", objects},
            {"kubeconfig_loads", kubeconfig_loads},
            {"ca_loads", ca_loads},
            {"connections", connections},
            {"requests", requests},
            {"retries", retries},
            {"schema_downloads", schema_downloads},
            {"schema_parses", schema_parses},
            {"schema_cache_hits", schema_cache_hits}};
  }
};

}  // namespace kfast
