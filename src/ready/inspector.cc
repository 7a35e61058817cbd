#include "ready/inspector.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/text.h"
#include "ready/events.h"
#include "value/edit.h"

namespace kfast::ready {

Listing Inspector::listing_near(const Target& target, std::string_view group, std::string_view plural) const {
  const std::vector<const Resource*>& known = session_.known.resources.all();
  const auto found = std::ranges::find_if(known, [&](const Resource* resource) {
    return resource->group == group && resource->plural == plural;
  });
  return {.collection = {found == known.end() ? nullptr : *found, target.namespace_name},
          .drops_warnings = true};
}

Task<std::vector<Value>> Inspector::list(Arena& arena, Listing listing) {
  std::vector<Value> objects;
  if (listing.collection.resource == nullptr || forbidden_.contains(listing.collection)) co_return objects;
  listing.on_object = [&](Value live) { objects.push_back(deep_copy(arena, live)); };
  const Answer<std::string> listed = co_await list_objects(*session_.client, listing);
  if (listed || session_.is_over()) co_return objects;
  const bool is_forbidden = listed.error().kind == Refusal::Kind::forbidden;
  if (is_forbidden) forbidden_.insert(listing.collection);
  unreadable_[listing.collection.resource->plural] =
      is_forbidden ? "you may not list them" : listed.error().message;
  co_return objects;
}

Task<Diagnosis> Inspector::diagnose_workload(const Target& target, Value live, bool is_thorough) {
  Arena arena;
  const std::string& kind = target.resource->kind;
  const auto selected = [&](std::string_view group, std::string_view plural) {
    Listing listing = listing_near(target, group, plural);
    listing.label_selector = selector_of(kind, live);
    return list(arena, std::move(listing));
  };
  std::vector<Value> pods = {live};
  if (!target.is("", "Pod")) pods = co_await selected("", "pods");
  // While Pods only start, there is nothing to tell, and so no need to know which are new.
  const auto is_troubled = [](Value pod) {
    return cause_of(pod, {}).value_or(PodCause()).type != PodCause::Type::starting;
  };
  std::vector<Value> revisions;
  if (!revisions_plural(kind).empty() && (is_thorough || std::ranges::any_of(pods, is_troubled)))
    revisions = co_await selected("apps", revisions_plural(kind));
  std::vector<Value> events;
  // Only an event may tell whether the image is missing or the registry is down.
  const auto cannot_pull = [](Value pod) {
    return cause_of(pod, {}).value_or(PodCause()).type == PodCause::Type::image_pull;
  };
  if (is_thorough || std::ranges::any_of(pods, cannot_pull)) {
    Listing warnings = listing_near(target, "", "events");
    warnings.field_selector = "type=Warning";
    events = co_await list(arena, std::move(warnings));
  }
  co_return diagnose({kind, live, revisions, pods, events});
}

Task<std::string> Inspector::read_log(const Target& target, const PodGroup& group) {
  const Collection pods = listing_near(target, "", "pods").collection;
  if (group.cause.log == PodCause::Log::none || pods.resource == nullptr) co_return "";
  // The server asks the Pod's node, which may be the very thing that is down.
  Request request{.path = path_of(pods, group.pod) + "/log?tailLines=25",
                  .accept = "*/*",
                  .single_try_limit = std::chrono::seconds(3)};
  add_query(request.path, "container", group.cause.container);
  add_query(request.path, "previous", group.cause.log == PodCause::Log::previous ? "true" : "");
  add_query(request.path, "limitBytes", "65536");
  Response response = co_await session_.client->send(std::move(request));
  if (response.ok()) co_return std::move(response.body);
  const Refusal refusal = Refusal::of(response);
  unreadable_["logs"] =
      refusal.kind == Refusal::Kind::forbidden ? "you may not get pods/log" : refusal.message;
  co_return "";
}

Task<bool> Inspector::binds_at_first_pod(const Target& claim, Value live) {
  const std::string name(live["spec"]["storageClassName"].text());
  if (name.empty()) co_return false;
  if (const auto known = binds_late_.find(name); known != binds_late_.end()) co_return known->second;
  const auto binds_late = [](Value storage_class) {
    return storage_class["volumeBindingMode"].text() == "WaitForFirstConsumer";
  };
  const Collection classes{session_.known.resources.find_preferred("storage.k8s.io", "StorageClass")};
  if (classes.resource != nullptr && !forbidden_.contains(classes)) {
    const Answer<JsonDocument> found = co_await get_object(*session_.client, classes, name);
    // One that is missing may yet come.
    if (found && found->root().exists()) binds_late_[name] = binds_late(found->root());
    if (found) co_return binds_late(found->root());
    if (found.error().kind == Refusal::Kind::forbidden) forbidden_.insert(classes);
    unreadable_["storageclasses"] =
        forbidden_.contains(classes) ? "you may not get them" : found.error().message;
  }
  // Those who may not read classes can still hear it from the claim's controller.
  Arena arena;
  const std::vector<Value> events = co_await events_of(arena, claim);
  co_return first_event(events_about(live, events), {"WaitForFirstConsumer"}).exists();
}

Task<std::vector<Value>> Inspector::events_of(Arena& arena, const Target& target) {
  Listing listing = listing_near(target, "", "events");
  listing.field_selector =
      fmt::format("involvedObject.kind={},involvedObject.name={}", target.resource->kind, target.name);
  return list(arena, std::move(listing));
}

Task<Value> Inspector::last_state_of(Arena& arena, const Target& target, std::string resource_version) {
  Value last;
  if (resource_version.empty()) co_return last;
  Listing listing{.collection = target.collection()};
  listing.select_name(target.name);
  const Clock::time_point deadline = session_.scheduler.now() + std::chrono::seconds(3);
  const std::function<void(Value, bool)> on_change = [&](Value live, bool is_gone) {
    if (is_gone && !last.exists() && live["metadata"]["name"].text() == target.name)
      last = deep_copy(arena, live);
  };
  const std::function<bool()> is_enough = [&] {
    return last.exists() || session_.scheduler.now() > deadline;
  };
  co_await watch_objects(*session_.client, listing, std::move(resource_version), on_change, is_enough);
  co_return last;
}

}  // namespace kfast::ready
