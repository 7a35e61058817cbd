#include <fmt/core.h>

#include <algorithm>

#include "ready/signs.h"
#include "ready/status.h"

namespace kfast::ready {
namespace {

// Controllers fill in the defaults of a reference, or leave them out.
bool is_same_parent(Value a, Value b, Value route) {
  const auto agree_on = [&](std::string_view key, std::string_view otherwise) {
    return (a[key].is_set() ? a[key].text() : otherwise) == (b[key].is_set() ? b[key].text() : otherwise);
  };
  return agree_on("name", "") && agree_on("kind", "Gateway") &&
         agree_on("namespace", route["metadata"]["namespace"].text()) &&
         (!a["sectionName"].is_set() || !b["sectionName"].is_set() || agree_on("sectionName", ""));
}

// A controller writes all its entries at once, so an old one beside a new one is no longer kept up.
bool is_left_over(Value entry, Value route) {
  const auto is_old = [&](Value one) { return is_outdated(find_condition(one, "Accepted"), route); };
  return is_old(entry) && std::ranges::any_of(route["status"]["parents"].items(), [&](Value other) {
           return other["controllerName"] == entry["controllerName"] &&
                  other["parentRef"]["name"] == entry["parentRef"]["name"] && !is_old(other);
         });
}

void read_part(std::string_view role, Value name, Value part, Value live, Signs& signs) {
  const Signs own = read_conditions(part, live);
  if (!own.objection.empty()) signs.object(fmt::format("for {} {}, {}", role, name.text(), own.objection));
  signs.is_affirmed |= is_true(find_condition(part, "Accepted"));
}

}  // namespace

void read_gateway_api(Value live, Signs& signs) {
  const Value status = live["status"];
  const std::span<const Value> references = live["spec"]["parentRefs"].items();
  for (const Value parent : status["parents"].items()) {
    if (is_left_over(parent, live)) continue;
    // The entry of a parent that the route has left may stay behind.
    const auto is_named = [&](Value reference) {
      return is_same_parent(reference, parent["parentRef"], live);
    };
    if (references.empty() || std::ranges::any_of(references, is_named))
      read_part("parent", parent["parentRef"]["name"], parent, live, signs);
  }
  for (const Value ancestor : status["ancestors"].items())
    read_part("ancestor", ancestor["ancestorRef"]["name"], ancestor, live, signs);
  for (const Value listener : status["listeners"].items())
    read_part("listener", listener["name"], listener, live, signs);

  if (!live["apiVersion"].text().starts_with("gateway.networking.k8s.io/")) return;
  if (live["kind"].text() == "Gateway" && !find_condition(status, "Programmed").exists() &&
      !find_condition(status, "Ready").exists())
    signs.object("it is not programmed yet");
  for (const Value reference : references) {
    // A mesh need not answer for a Service.
    if (reference["kind"].text() == "Service") continue;
    const auto answers = [&](Value parent) {
      return is_same_parent(reference, parent["parentRef"], live) && parent["conditions"].size() > 0;
    };
    if (std::ranges::none_of(status["parents"].items(), answers))
      signs.object(fmt::format("parent {} has not accepted it yet", reference["name"].text()));
  }
}

}  // namespace kfast::ready
