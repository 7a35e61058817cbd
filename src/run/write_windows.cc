#include "run/write_windows.h"

#include <algorithm>
#include <array>

namespace kfast {

using namespace std::chrono_literals;

// The worst case is a webhook that serves one request at a time, and whose timeout is one second.
std::size_t width_after_write(std::size_t width, std::size_t company, Clock::duration latency) {
  constexpr auto kAim = 400ms;
  constexpr auto kSlow = 500ms;
  constexpr auto kQuick = 50ms;
  const auto fitting = static_cast<std::size_t>(kAim * company / std::max<Clock::duration>(latency, 1ms));
  if (latency > kSlow) return std::clamp<std::size_t>(fitting, 1, width);
  if (latency > kAim) return width;
  // Only a write that went alone shows what one costs: any other may have overtaken the rest. Half of what
  // fits leaves room for other resources that pass the same webhook.
  if (company == 1 && latency <= kQuick) return std::max(width, fitting / 2);
  return width <= std::max(fitting - 1, company) ? width + 1 : width;
}

WriteWindows::Entry& WriteWindows::entry_for(const Key& key, std::size_t first_width) {
  auto entry = entries_.find(key);
  if (entry == entries_.end()) {
    entry = entries_.emplace(key, Entry{Window(scheduler_, client_.concurrency())}).first;
    entry->second.window.resize(first_width);
  }
  ++entry->second.users;
  return entry->second;
}

Task<Response> WriteWindows::send(const Target& target, Request request, Tries& tries, bool has_new_crd) {
  // The server holds each create for this long while its CRD is new, and only then asks any webhook.
  constexpr auto kNewCrdStall = 2s;
  const std::size_t first_width = has_new_crd ? 8 : 1;
  const Key narrow_key(target.resource, target.namespace_name, request.method);
  Entry& narrow = entry_for(narrow_key, first_width);
  co_await narrow.window.enter();
  Entry& wide = entry_for(Key(target.resource, "", ""), first_width);
  co_await wide.window.enter();
  const std::array<std::pair<Window*, std::size_t>, 2> companies = {
      {{&narrow.window, narrow.window.in_flight()}, {&wide.window, wide.window.in_flight()}}};

  Response response = co_await client_.send(std::move(request), tries);
  Clock::duration latency = response.latency;
  if (has_new_crd && latency >= kNewCrdStall) latency -= kNewCrdStall;
  // A quick failure says nothing about the time that a webhook needs.
  const bool may_widen = response.fault == Fault::none && response.status < 500 && response.status != 429;
  for (const auto& [window, company] : companies) {
    const std::size_t width = width_after_write(window->width(), company, latency);
    if (may_widen || width < window->width()) window->resize(width);
    window->leave();
  }
  --wide.users;
  // There may be thousands of namespaces.
  if (--narrow.users == 0) entries_.erase(narrow_key);
  co_return response;
}

}  // namespace kfast
