#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "base/quantity.h"
#include "validate/field.h"

namespace kfast::admission {

/// One entry of a quota's `hard`.
struct QuotaLimit {
  std::string_view quota_name;
  std::string_view resource;
  Quantity hard;
  Quantity used;  ///< Before the run, as far as that is known.
};

/// What a write adds to the quotas that match it, or frees of them. It refers to the ResourceQuotas that
/// made it, and to nothing of the object.
class Usage {
 public:
  struct Share {
    const QuotaLimit* limit;
    Quantity amount;
    bool is_enforced;  ///< False if the quota comes later, and then finds the object there.
  };

  [[nodiscard]] bool empty() const { return shares_.empty(); }
  [[nodiscard]] const std::vector<Share>& shares() const { return shares_; }

  void add(const Share& share);
  /// `count` is not negative.
  Usage& operator*=(std::int64_t count);
  Usage& operator+=(const Usage& other);
  Usage& operator-=(const Usage& other);

 private:
  std::vector<Share> shares_;  // One for each limit, and none of zero.
};

/// How full each quota is in the course of a run. For one thread.
class QuotaLedger {
 public:
  /// Books the usage, or else says which limits it exceeds and books nothing. The problem has no field.
  std::optional<Problem> charge(const Usage& usage);

 private:
  Quantity& used_of(const QuotaLimit& limit);

  std::map<const QuotaLimit*, Quantity> used_;
};

}  // namespace kfast::admission
