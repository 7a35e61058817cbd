#include "run/write_windows.h"

#include <algorithm>
#include <array>

#include "cluster/refusal.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kFewAtOnce = 8;

// A quick failure says nothing about the time that a webhook needs, and a refusal may have come before it.
std::size_t widest_after(const Response& response, std::size_t width) {
  if (response.ok()) return SIZE_MAX;
  const bool is_refusal = response.fault == Fault::none && response.status < 500 && response.status != 429;
  return is_refusal ? std::max(width, std::min(width + 1, kFewAtOnce)) : width;
}

}  // namespace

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

WriteWindows::WriteWindows(Client& client, Scheduler& scheduler)
    : client_(client), scheduler_(scheduler), first_of_resources_(scheduler, kFewAtOnce) {}

WriteWindows::Entry& WriteWindows::entry_for(const Key& key, std::size_t first_width) {
  auto entry = entries_.find(key);
  if (entry == entries_.end()) {
    entry = entries_.emplace(key, Entry{Window(scheduler_, client_.concurrency())}).first;
    entry->second.window.resize(first_width);
  }
  ++entry->second.users;
  return entry->second;
}

void WriteWindows::Entry::learn(const Response& response, Clock::duration latency, std::size_t company) {
  has_answer = true;
  // It fails closed, so nothing slips past it; and one at a time, each write would wait out its timeout.
  const bool hangs =
      !response.ok() && latency >= 1s && Refusal::of(response).kind == Refusal::Kind::webhook_down;
  if (std::exchange(meets_hanging_webhook, hangs) || hangs) return window.resize(hangs ? window.widest() : 1);
  window.resize(
      std::min(width_after_write(window.width(), company, latency), widest_after(response, window.width())));
}

Task<Response> WriteWindows::send(const Target& target, Request request, Tries& tries, bool has_new_crd) {
  // The server holds each create for this long while its CRD is new, and only then asks any webhook.
  constexpr auto kNewCrdStall = 2s;
  const std::size_t first_width = has_new_crd ? kFewAtOnce : 1;
  const Key narrow_key(target.resource, target.namespace_name, request.method);
  std::vector<std::pair<Window*, std::size_t>> shared;
  Entry& narrow = entry_for(narrow_key, first_width);
  co_await narrow.window.enter();
  if (!narrow.has_answer && !has_new_crd) {
    const auto [entry, is_new] =
        first_of_namespaces_.try_emplace(target.resource, scheduler_, client_.concurrency());
    if (is_new) entry->second.resize(kFewAtOnce);
    shared.emplace_back(&entry->second, 0);
    co_await shared.back().first->enter();
  }
  Entry& wide = entry_for(Key(target.resource, "", ""), first_width);
  co_await wide.window.enter();
  if (!wide.has_answer && !has_new_crd) {
    shared.emplace_back(&first_of_resources_, 0);
    co_await first_of_resources_.enter();
  }
  for (auto& [window, company] : shared) company = window->in_flight();
  const std::array<std::pair<Entry*, std::size_t>, 2> own = {
      {{&narrow, narrow.window.in_flight()}, {&wide, wide.window.in_flight()}}};

  Response response = co_await client_.send(std::move(request), tries);
  Clock::duration latency = response.latency;
  if (has_new_crd && latency >= kNewCrdStall) latency -= kNewCrdStall;
  for (const auto& [entry, company] : own) {
    entry->learn(response, latency, company);
    entry->window.leave();
  }
  // One namespace or resource tells little of the next, so these widen only step by step.
  for (const auto& [window, company] : shared) {
    const std::size_t most = std::min(window->width() + 1, widest_after(response, window->width()));
    window->resize(wide.meets_hanging_webhook
                       ? window->width() + 1
                       : std::min(most, width_after_write(window->width(), company, latency)));
    window->leave();
  }
  --wide.users;
  // There may be thousands of namespaces.
  if (--narrow.users == 0) entries_.erase(narrow_key);
  co_return response;
}

}  // namespace kfast
