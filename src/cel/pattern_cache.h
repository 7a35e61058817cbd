#pragma once

#include <map>
#include <mutex>
#include <shared_mutex>
#include <string>

#include "cel/pattern.h"

namespace kfast::cel {

/// The first few patterns that one call computes, such as from a policy's parameters. Safe to share between
/// threads.
class PatternCache {
 public:
  Compiled<std::shared_ptr<const Pattern>> compile(std::string_view source) {
    {
      const std::shared_lock lock(mutex_);
      if (const auto known = patterns_.find(source); known != patterns_.end()) return known->second;
    }
    auto compiled = Pattern::compile(source);
    const std::unique_lock lock(mutex_);
    if (compiled && patterns_.size() < kMostPatterns && (*compiled)->weight() <= kHeaviest)
      patterns_.emplace(source, *compiled);
    return compiled;
  }

 private:
  static constexpr std::size_t kMostPatterns = 64;
  static constexpr std::size_t kHeaviest = 1000;

  std::shared_mutex mutex_;
  std::map<std::string, std::shared_ptr<const Pattern>, std::less<>> patterns_;
};

}  // namespace kfast::cel
