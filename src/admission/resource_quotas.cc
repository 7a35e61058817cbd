#include "admission/resource_quotas.h"

#include <algorithm>

#include "admission/pod_resources.h"
#include "admission/quota_scopes.h"
#include "base/text.h"
#include "value/quantities.h"

namespace kfast::admission {
namespace {

constexpr GroupKind kResourceQuotaKind{"", "ResourceQuota"};

// Of the updates to a Pod, quotas see only one that gives it a deadline and so moves it to another scope.
bool is_seen_by_quotas(const Request& request, Value object) {
  if (!request.old.exists() || !request.resource.is("", "Pod")) return true;
  const auto has_deadline = [](Value pod) { return pod["spec"]["activeDeadlineSeconds"].is_set(); };
  return request.release.minor >= 33 && has_deadline(object) != has_deadline(request.old);
}

void require_amounts(const Field& spec, const Measure& measure, const QuotaLimit& limit) {
  const bool is_limit = measure.sort == Measure::Sort::pod_limits;
  if (!is_limit && measure.sort != Measure::Sort::pod_requests) return;
  if (measure.subject != "cpu" && measure.subject != "memory") return;
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const Field container : spec[list].items()) {
      const Field amount = container["resources"][is_limit ? "limits" : "requests"][measure.subject];
      if (amount.value().exists()) continue;
      amount.reject(Rule::resource_quota, "needs a {} for {}, since ResourceQuota {} counts {}",
                    is_limit ? "limit" : "request", measure.subject, in_quotes(limit.quota_name),
                    limit.resource);
    }
  }
}

}  // namespace

ResourceQuotas::ResourceQuotas(const Settings& settings) {
  for (const Setting* setting : settings.all(kResourceQuotaKind)) {
    const Setting* live = settings.find(kResourceQuotaKind, setting->namespace_name, setting->name(), 1);
    by_namespace_[setting->namespace_name].push_back(read_quota(*setting, live));
  }
}

// `live` is the version that the cluster has before the run. No other has a status that the server wrote.
ResourceQuotas::Quota ResourceQuotas::read_quota(const Setting& setting, const Setting* live) {
  const Value spec = setting.object["spec"];
  const bool counts_alike = live != nullptr && live->object["spec"]["scopeSelector"] == spec["scopeSelector"];
  const Value status = counts_alike ? live->object["status"] : Value();
  // While its status lags behind its spec, either may be what a write meets.
  const Value in_force = &setting == live ? status["hard"] : Value();
  // One that was read from a server, and not written by hand, limits nothing until it has a status.
  const bool goes_by_status =
      in_force.size() > 0 || (&setting == live && setting.object["metadata"]["uid"].is_set());
  Quota quota{&setting, {}};
  for (const Member& entry : spec["hard"].members()) {
    const std::string_view resource = entry.name();
    if (goes_by_status && !in_force[resource].exists()) continue;
    const Quantity hard = std::max(quantity_or_zero(entry.value), quantity_or_zero(in_force[resource]));
    quota.entries.push_back({{setting.name(), resource, hard, quantity_or_zero(status["used"][resource])},
                             Measure::of(resource)});
  }
  return quota;
}

void ResourceQuotas::check(const Request& request, const Field& object) const {
  if (!request.resource.is("", "Pod")) return;
  const Value own = pod_level_resources(object.value()["spec"], request.release);
  if (own["requests"].size() + own["limits"].size() > 0) return;
  for (const Quota& quota : quotas_for(request, object.value())) {
    if (!quota.source->binds(request.stage) ||
        !is_in_scopes(quota.source->object["spec"], request, object.value()))
      continue;
    for (const Entry& entry : quota.entries) require_amounts(object["spec"], entry.measure, entry.limit);
  }
}

Usage ResourceQuotas::usage_of(const Request& request, Value object) const {
  Usage usage;
  for (const Quota& quota : quotas_for(request, object)) {
    if (request.stage > quota.source->replaced_at) continue;
    const Value spec = quota.source->object["spec"];
    const bool matches = is_in_scopes(spec, request, object);
    const bool matched = request.old.exists() && is_in_scopes(spec, request, request.old);
    for (const auto& [limit, measure] : quota.entries) {
      if (!measure.concerns(request.resource)) continue;
      const Quantity after = matches ? measure.amount_of(request, object) : Quantity();
      const Quantity before = matched ? measure.amount_of(request, request.old) : Quantity();
      usage.add({&limit, after - before, quota.source->binds(request.stage)});
    }
  }
  return usage;
}

std::span<const ResourceQuotas::Quota> ResourceQuotas::quotas_for(const Request& request,
                                                                  Value object) const {
  const auto found = by_namespace_.find(request.namespace_name);
  if (found == by_namespace_.end() || !is_seen_by_quotas(request, object)) return {};
  return found->second;
}

}  // namespace kfast::admission
