#include "schema/beta_kinds.h"

#include <algorithm>
#include <map>

#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

struct BetaKind {
  std::string_view gate;
  std::string_view kind;
  int since;
};

constexpr BetaKind kBetaKinds[] = {
    {"ClusterTrustBundle", "ClusterTrustBundle", 33},
    {"MutatingAdmissionPolicy", "MutatingAdmissionPolicy", 34},
    {"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", 34},
};

void collect_definitions(Value part, BuiltinBundle& bundle, std::map<std::string_view, Value>& definitions) {
  if (const std::string_view reference = part["$ref"].text(); !reference.empty()) {
    const auto [entry, is_new] = definitions.try_emplace(reference.substr(reference.rfind('/') + 1));
    if (is_new) collect_definitions(entry->second = bundle.definition(entry->first), bundle, definitions);
  }
  for (const Value item : part.items()) collect_definitions(item, bundle, definitions);
  for (const Member& member : part.members()) collect_definitions(member.value, bundle, definitions);
}

std::string bundle_as_beta(std::string_view kind) {
  BuiltinBundle newest(kNewestMinor);
  Arena arena;
  const Value stable = *std::ranges::find(newest.head()["resources"].items(), kind,
                                          [](Value resource) { return resource["kind"].text(); });
  const Value beta = with(arena, stable, "version", Value::of_string("v1beta1"));
  const Value resources = Value::of_list(arena, {&beta, 1});
  const std::string_view name = newest.names_for(kind).front();
  std::map<std::string_view, Value> definitions;
  definitions[name] = with(arena, newest.definition(name), "x-kubernetes-group-version-kind", resources);
  collect_definitions(definitions[name], newest, definitions);
  MapBuilder all;
  for (const auto& [key, definition] : definitions) all.add(key, definition);
  return fmt::format(R"({{"resources":{},"components":{{"schemas":{}}}}})", to_json(resources),
                     to_json(all.build(arena)));
}

}  // namespace

void add_beta_kinds(std::string_view gate, KnownKinds& known) {
  for (const BetaKind& beta : kBetaKinds) {
    if (beta.gate == gate && known.minor >= beta.since)
      known.add_bundle(JsonDocument::parse(bundle_as_beta(beta.kind)).value());
  }
}

}  // namespace kfast
