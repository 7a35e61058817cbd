#pragma once

#include <string_view>

#include "validate/checks.h"

// The names of resources such as `cpu` or `example.com/gpu`, and amounts of them.
namespace kfast::rules {

/// The size of a page follows.
constexpr std::string_view kHugePages = "hugepages-";
constexpr bool is_huge_pages(std::string_view name) { return name.starts_with(kHugePages); }
/// cpu, memory or ephemeral-storage.
bool is_compute_resource(std::string_view name);

/// Someone else's, such as a device plugin's. These come in whole units.
bool is_extended_resource(std::string_view name);

/// Whether a request may be below the limit.
bool may_overcommit(std::string_view name);

/// Zero if unset, and rounded up to thousandths as the server rounds what it stores.
std::int64_t millis_of(const Field& amount);

/// Each of these judges the key `name` under which `amount` stands.
bool check_container_resource_name(const Field& amount, std::string_view name);
bool check_quota_resource_name(const Field& amount, std::string_view name);

/// Not negative, and whole if the resource is counted.
void check_resource_amount(const Field& amount, std::string_view name);

}  // namespace kfast::rules
