#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/value.h"

// Events may come from the core group or from events.k8s.io.
namespace kfast::ready {

/// The reference to the object that an event is about.
Value regarding(Value event);

/// `Reason: message`.
std::string event_text(Value event);

/// When it last happened, in seconds since 1970, or 0.
std::int64_t event_time(Value event);

/// The events about `object`, the latest first.
std::vector<Value> events_about(Value object, std::span<const Value> events);

/// The first of `events` with one of the reasons, or absent.
Value first_event(std::span<const Value> events, std::initializer_list<std::string_view> reasons);

}  // namespace kfast::ready
