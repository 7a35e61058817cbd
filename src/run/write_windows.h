#pragma once

#include <map>
#include <tuple>

#include "cluster/client.h"
#include "plan/target.h"

namespace kfast {

/// The width of a window once a write has been answered. `company` is how many were in flight when it was
/// sent, itself included. A pure function.
std::size_t width_after_write(std::size_t width, std::size_t company, Clock::duration latency);

/// Limits the writes in flight for each resource, so that no webhook is sent more than it can answer in
/// time. With `failurePolicy: Ignore` the server would store the objects without it, and say nothing.
class WriteWindows {
 public:
  WriteWindows(Client& client, Scheduler& scheduler) : client_(client), scheduler_(scheduler) {}

  /// `has_new_crd` if this run has just made the target's kind.
  Task<Response> send(const Target& target, Request request, Tries& tries, bool has_new_crd);

 private:
  // A resource, or within one a namespace and a method, since a webhook may be for only some of those.
  using Key = std::tuple<const Resource*, std::string_view, std::string_view>;

  struct Entry {
    Window window;
    std::size_t users = 0;
  };

  Entry& entry_for(const Key& key, std::size_t first_width);

  Client& client_;
  Scheduler& scheduler_;
  std::map<Key, Entry> entries_;
};

}  // namespace kfast
