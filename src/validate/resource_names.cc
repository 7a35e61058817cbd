#include "validate/resource_names.h"

#include "base/text.h"

namespace kfast::rules {
namespace {

bool is_object_count(std::string_view name) {
  return is_one_of(
      name, {"pods", "services", "services.nodeports", "services.loadbalancers", "secrets", "configmaps",
             "persistentvolumeclaims", "replicationcontrollers", "resourcequotas"});
}

// Kubernetes' own: without a domain, or in one that ends in kubernetes.io.
bool is_native_resource(std::string_view name) {
  return !contains(name, "/") || contains(name, "kubernetes.io/");
}

}  // namespace

bool is_extended_resource(std::string_view name) {
  // A quota names it with this prefix, and that must still be a qualified name.
  constexpr std::string_view kQuotaPrefix = "requests.";
  return !is_native_resource(name) && !name.starts_with(kQuotaPrefix) && is_qualified_name(name) &&
         kQuotaPrefix.size() + name.find('/') <= 253;
}

bool is_compute_resource(std::string_view name) {
  return is_one_of(name, {"cpu", "memory", "ephemeral-storage"});
}

bool may_overcommit(std::string_view name) { return is_native_resource(name) && !is_huge_pages(name); }

std::int64_t millis_of(const Field& amount) { return quantity_or_zero(amount.value()).millis(); }

bool check_container_resource_name(const Field& amount, std::string_view name) {
  if (is_compute_resource(name)) return true;
  if (!check_text(amount, name, kQualifiedName)) return false;
  if (contains(name, "/") ? is_native_resource(name) || is_extended_resource(name) : is_huge_pages(name))
    return true;
  amount.reject("must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu");
  return false;
}

bool check_quota_resource_name(const Field& amount, std::string_view name) {
  if (!check_text(amount, name, kQualifiedName)) return false;
  const auto [side, resource] = cut(name, '.');
  const bool is_known = contains(name, "/") || is_compute_resource(name) || is_huge_pages(name) ||
                        is_object_count(name) ||
                        (is_one_of(side, {"requests", "limits"}) && is_compute_resource(resource)) ||
                        (side == "requests" && (resource == "storage" || is_huge_pages(resource)));
  if (!is_known) {
    amount.report(Severity::error, Rule::invalid_value, "is not a resource that can be limited",
                  "write a name such as requests.cpu, count/deployments.apps or requests.example.com/gpu");
  }
  return is_known;
}

void check_resource_amount(const Field& amount, std::string_view name) {
  const Quantity quantity = quantity_or_zero(amount.value());
  if (quantity.sign() < 0) {
    amount.reject("may not be negative");
  } else if (!quantity.is_whole() && quantity.millis() % 1000 != 0 &&
             (is_object_count(name) || is_extended_resource(name))) {
    amount.reject("must be a whole number");
  }
}

}  // namespace kfast::rules
