#include "cluster/discovery.h"

#include <algorithm>

#include "base/text.h"
#include "schema/release.h"

namespace kfast {
namespace {

constexpr std::string_view kAggregatedOrPlain =
    "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
    "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

std::vector<std::string> short_names_of(Value resource) {
  std::vector<std::string> names;
  for (const Value name : resource["shortNames"].items()) names.emplace_back(name.text());
  return names;
}

bool is_stored(Value resource) {
  const auto has = [&](std::string_view verb) {
    return std::ranges::count(resource["verbs"].items(), verb, &Value::text) > 0;
  };
  return has("list") && has("delete");
}

}  // namespace

Task<Result<>> Discovery::start() {
  auto asking_core = get_json(client_, "/api", kAggregatedOrPlain);
  auto asking_groups = get_json(client_, "/apis", kAggregatedOrPlain);
  const Answer<JsonDocument> core = co_await std::move(asking_core);
  const Answer<JsonDocument> groups = co_await std::move(asking_groups);
  if (client_.failure()) co_return tl::unexpected(*client_.failure());
  if (!core || !groups) {
    const Url& server = client_.settings().server;
    co_return fail("cannot ask {}{} for its kinds: {}; {}", server.origin(), server.path,
                   shortened((core ? groups : core).error().message, 300),
                   server.scheme == "http" ? "an API server's address starts with https://"
                                           : "check the address and the user of the context");
  }
  outages_.clear();
  take_root(core->root());
  take_root(groups->root());
  co_return Result<>();
}

void Discovery::take_root(Value root) {
  for (const Value group : root["items"].items()) take_aggregated_group(group);
  for (const Value version : root["versions"].items()) unread_versions_.emplace_back("", version.text());
  for (const Value group : root["groups"].items()) {
    for (const Value version : group["versions"].items())
      unread_versions_.emplace_back(group["name"].text(), version["version"].text());
  }
}

void Discovery::take_aggregated_group(Value group) {
  const std::string name(group["metadata"]["name"].text());
  for (const Value version : group["versions"].items()) {
    if (version["freshness"].text() == "Stale") outages_[name] = "the server cannot reach it";
    for (const Value resource : version["resources"].items()) {
      const auto is_status = [](Value subresource) { return subresource["subresource"].text() == "status"; };
      const std::string_view kind = resource["responseKind"]["kind"].text();
      if (kind.empty()) continue;
      resources_.add({name, std::string(version["version"].text()), std::string(kind),
                      std::string(resource["resource"].text()), resource["scope"].text() == "Namespaced",
                      std::ranges::any_of(resource["subresources"].items(), is_status),
                      short_names_of(resource), true, is_stored(resource)});
    }
  }
}

Task<> Discovery::complete(std::set<std::string> groups) {
  std::vector<std::pair<std::string, std::string>> wanted;
  std::erase_if(unread_versions_, [&](const auto& version) {
    if (groups.contains(version.first)) wanted.push_back(version);
    return groups.contains(version.first);
  });
  std::vector<Task<Answer<JsonDocument>>> asking;
  asking.reserve(wanted.size());
  for (const auto& [group, version] : wanted)
    asking.push_back(get_json(client_, api_path(api_version_of(group, version))));
  // Taken in the server's order, which puts the preferred version first.
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Answer<JsonDocument> list = co_await std::move(asking[i]);
    if (list) {
      take_resource_list(wanted[i].first, wanted[i].second, (*list)["resources"]);
    } else {
      outages_[wanted[i].first] = list.error().message;
    }
  }
}

void Discovery::take_resource_list(const std::string& group, const std::string& version, Value list) {
  for (const Value resource : list.items()) {
    const std::string plural(resource["name"].text());
    if (contains(plural, "/")) continue;
    const auto is_its_status = [&](Value other) { return other["name"].text() == plural + "/status"; };
    resources_.add({group, version, std::string(resource["kind"].text()), plural,
                    resource["namespaced"].is_true(), std::ranges::any_of(list.items(), is_its_status),
                    short_names_of(resource), true, is_stored(resource)});
  }
}

std::set<std::string> Discovery::groups() const {
  std::set<std::string> names;
  for (const Resource* resource : resources_.all()) names.insert(resource->group);
  for (const auto& version : unread_versions_) names.insert(version.first);
  for (const auto& outage : outages_) names.insert(outage.first);
  return names;
}

std::string Discovery::outage_of(std::string_view group) const {
  const auto outage = outages_.find(group);
  return outage == outages_.end() ? "" : fmt::format("the API {} is unavailable: {}", group, outage->second);
}

Task<std::optional<int>> get_minor_version(Client& client) {
  const Answer<JsonDocument> version = co_await get_json(client, "/version");
  if (!version) co_return std::nullopt;
  // A server that emulates an older release says so in these fields only.
  const std::string_view emulated = (*version)["emulationMinor"].text();
  const Result<int> minor =
      parse_minor_version(fmt::format("1.{}", emulated.empty() ? (*version)["minor"].text() : emulated));
  co_return minor ? std::optional(*minor) : std::nullopt;
}

}  // namespace kfast
