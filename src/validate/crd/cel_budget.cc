#include "validate/crd/cel_budget.h"

#include <algorithm>

#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/cost_limit.h"
#include "validate/custom/cel_schema.h"

namespace kfast::rules::crd {
namespace {

constexpr std::uint64_t kMostForOneExpression = 10'000'000;
constexpr std::uint64_t kMostForOneSchema = 100'000'000;

// Such as `.spec.ports[*].name`.
std::optional<std::string> path_to_type(const cel::Type& from, const cel::Type* wanted) {
  if (&from == wanted) return "";
  if (from.element != nullptr) {
    if (const auto rest = path_to_type(*from.element, wanted)) return "[*]" + *rest;
  }
  for (const cel::Type::Property& property : from.properties) {
    if (const auto rest = path_to_type(*property.type, wanted))
      return "." + shortened(property.name, 60) + *rest;
  }
  return std::nullopt;
}

std::string_view bounding_keyword(cel::Kind kind) {
  if (kind == cel::Kind::list) return "maxItems";
  return kind == cel::Kind::map || kind == cel::Kind::object ? "maxProperties" : "maxLength";
}

bool share_one_schema(Value versions) {
  return versions.size() > 0 && std::ranges::all_of(versions.items(), [&](Value version) {
           return is_equivalent(version["schema"], versions.items()[0]["schema"]);
         });
}

}  // namespace

Occurrences Occurrences::inside(const cel::Type& container, Value bound) const {
  Occurrences inner = *this;
  inner.is_bounded_ = is_bounded_ && bound.is_integer();
  const std::int64_t most = std::max<std::int64_t>(bound.integer(1), 0);
  inner.product_ = product_ * cel::Estimate{static_cast<std::uint64_t>(most), {&container}};
  return inner;
}

cel::Estimate Occurrences::of(const cel::Type& value) const {
  return {is_bounded_ ? product_.value : kMaxRequestBytes / (value.min_json_size + 1), product_.factors};
}

std::string CelBudget::advice(const cel::Estimate& cost, const cel::Type& self) const {
  const bool lacks_bounds = std::ranges::any_of(
      cost.factors, [](const cel::Type* factor) { return factor != nullptr && factor->is_unbounded; });
  std::vector<std::string> places;
  for (const cel::Type* factor : cost.factors) {
    if (factor == nullptr || factor->is_unbounded != lacks_bounds) continue;
    // The size of a time or a duration is fixed.
    if (factor->kind == cel::Kind::timestamp || factor->kind == cel::Kind::duration) continue;
    const std::optional<std::string> path = path_to_type(resource_, factor);
    const std::string name =
        path && !path->empty() ? path->substr(1) : "self" + path_to_type(self, factor).value_or("");
    places.push_back(fmt::format("{} on {}", bounding_keyword(factor->kind), name));
    if (lacks_bounds && is_one_of(name, {"apiVersion", "kind", "metadata.name", "metadata.generateName"}))
      places.back() += " (which counts only if apiVersion, kind, name and generateName are all declared)";
  }
  if (places.empty()) return "simplify the rule";
  return lacks_bounds ? "set " + join(places, " and ") : "lower " + join(places, " or ");
}

void CelBudget::charge(const Field& expression, const cel::Type& self, const cel::Estimate& cost) {
  if (cost.value > kMostForOneExpression && !is_unchanged_)
    return reject_cost(expression, cost, kMostForOneExpression, advice(cost, self));
  total_ = total_ + cost;
  if (cost.value <= costliest_cost_.value) return;
  costliest_ = expression.text();
  costliest_self_ = &self;
  costliest_cost_ = cost;
}

void CelBudget::check_total(const Field& schema) const {
  if (total_.value <= kMostForOneSchema) return;
  schema.report(Severity::error, Rule::cel_cost,
                "has rules that add up to " + describe_cost(total_, kMostForOneSchema),
                fmt::format("for the costliest, {}: {}", in_quotes(trim(costliest_)),
                            advice(costliest_cost_, *costliest_self_)));
}

// The server stores a schema that all versions share only once, and then ignores the versions' names.
bool keeps_its_schema(Value version, Value crd, Value old_crd) {
  const Value versions = crd["spec"]["versions"];
  const Value old_versions = old_crd["spec"]["versions"];
  if (old_versions.size() == 0) return false;
  const std::string_view name = (share_one_schema(versions) ? versions.items()[0] : version)["name"].text();
  const bool fits_any_name = share_one_schema(old_versions);
  return std::ranges::any_of(old_versions.items(), [&](Value old) {
    return (fits_any_name || old["name"].text() == name) && is_equivalent(version["schema"], old["schema"]);
  });
}

}  // namespace kfast::rules::crd
