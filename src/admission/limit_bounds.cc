#include "admission/limit_bounds.h"

#include "admission/pod_resources.h"

namespace kfast::admission {
namespace {

// In floating point and thousandths, as on the server: its rounding decides a ratio at the very bound.
bool exceeds_ratio(Quantity request, Quantity limit, Quantity allowed) {
  const auto millis = [](Quantity amount) {
    const auto whole = amount.nanos() / 1'000'000;
    return static_cast<double>(whole);
  };
  return millis(limit) / millis(request) * 1000 > millis(allowed);
}

}  // namespace

Value limits_item(Value range, std::string_view type) {
  for (const Value item : range["spec"]["limits"].items()) {
    if (item["type"].text() == type) return item;
  }
  return {};
}

std::string_view key_of(Bound bound) {
  return bound == Bound::min ? "min" : bound == Bound::max ? "max" : "maxLimitRequestRatio";
}

Breach breach_of(Bound bound, Quantity allowed, const Amounts& amounts) {
  const auto& [request, limit] = amounts;
  switch (bound) {
    case Bound::min:
      if (!request || *request < allowed) return Breach::request;
      return limit && *limit < allowed ? Breach::limit : Breach::none;
    case Bound::max:
      if (!limit || *limit > allowed) return Breach::limit;
      return request && *request > allowed ? Breach::request : Breach::none;
    case Bound::ratio:
      if (!request || request->sign() == 0) return Breach::request;
      return !limit || limit->sign() == 0 || exceeds_ratio(*request, *limit, allowed) ? Breach::limit
                                                                                      : Breach::none;
  }
  return Breach::none;
}

Amounts container_amounts(Value container, std::string_view resource, const Amounts& defaults) {
  const Value resources = container["resources"];
  const std::optional<Quantity> request = amount_in(resources["requests"], resource);
  const std::optional<Quantity> limit = amount_in(resources["limits"], resource);
  return {request ? request : defaults.request, limit ? limit : defaults.limit};
}

Amounts pod_amounts(Value spec, std::string_view resource, const Release& release, const Amounts& defaults) {
  const Value own = resource == "cpu" || resource == "memory" ? pod_level_resources(spec, release) : Value();
  const auto total = [&](std::string_view side, std::optional<Quantity> fallback) {
    const std::optional<Quantity> amount = amount_in(own[side], resource);
    return amount ? amount : containers_peak(spec, side, resource, fallback);
  };
  return {total("requests", defaults.request), total("limits", defaults.limit)};
}

}  // namespace kfast::admission
