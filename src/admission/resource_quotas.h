#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "admission/quota_measures.h"
#include "admission/quota_usage.h"
#include "admission/request.h"

namespace kfast::admission {

/// The ResourceQuotas of each namespace. A QuotaLedger adds up what the objects use.
///
/// The server goes by a quota's status, which its controller writes a moment after the spec. A quota of the
/// input is taken as it will be then. Where a status does not tell what is in use, nothing is.
class ResourceQuotas {
 public:
  /// The settings must outlive it.
  explicit ResourceQuotas(const Settings& settings);

  [[nodiscard]] bool empty() const { return by_namespace_.empty(); }

  /// Refuses a Pod whose containers lack a request or limit that a quota counts.
  void check(const Request& request, const Field& object) const;

  /// With `request.old`, the difference from that.
  [[nodiscard]] Usage usage_of(const Request& request, Value object) const;

 private:
  struct Entry {
    QuotaLimit limit;
    Measure measure;
  };
  /// One version of a quota.
  struct Quota {
    const Setting* source;
    std::vector<Entry> entries;
  };

  static Quota read_quota(const Setting& setting, const Setting* live);
  [[nodiscard]] std::span<const Quota> quotas_for(const Request& request, Value object) const;

  std::map<std::string_view, std::vector<Quota>> by_namespace_;
};

}  // namespace kfast::admission
