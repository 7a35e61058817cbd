#include "ready/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "base/time.h"

namespace kfast::ready {

Value regarding(Value event) {
  return event["regarding"].is_set() ? event["regarding"] : event["involvedObject"];
}

std::string event_text(Value event) {
  const Value message = event["note"].is_set() ? event["note"] : event["message"];
  return fmt::format("{}: {}", event["reason"].text(), trim(message.text()));
}

std::int64_t event_time(Value event) {
  for (const Value time :
       {event["series"]["lastObservedTime"], event["lastTimestamp"], event["deprecatedLastTimestamp"],
        event["eventTime"], event["metadata"]["creationTimestamp"]}) {
    if (const auto parsed = parse_timestamp(time.text())) return parsed->seconds.time_since_epoch().count();
  }
  return 0;
}

std::vector<Value> events_about(Value object, std::span<const Value> events) {
  const Value metadata = object["metadata"];
  std::vector<Value> found;
  for (const Value event : events) {
    // A StatefulSet's Pod has the name of the one before it, so the UID decides where there is one.
    const Value reference = regarding(event);
    const std::string_view key = reference["uid"].is_set() ? "uid" : "name";
    if (metadata[key].is_set() && reference[key] == metadata[key]) found.push_back(event);
  }
  std::ranges::stable_sort(found, std::greater(), event_time);
  return found;
}

Value first_event(std::span<const Value> events, std::initializer_list<std::string_view> reasons) {
  const auto found =
      std::ranges::find_if(events, [&](Value event) { return is_one_of(event["reason"].text(), reasons); });
  return found == events.end() ? Value() : *found;
}

}  // namespace kfast::ready
