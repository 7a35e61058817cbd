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
  WriteWindows(Client& client, Scheduler& scheduler);

  /// `has_new_crd` if this run has just made the target's kind.
  Task<Response> send(const Target& target, Request request, Tries& tries, bool has_new_crd);

 private:
  // Within a resource, a namespace and a method, since a webhook may be for only some of those.
  using Key = std::tuple<const Resource*, std::string_view, std::string_view>;

  struct Entry {
    Window window;
    std::size_t users = 0;
    bool has_answer = false;
    bool meets_hanging_webhook = false;

    void learn(const Response& response, Clock::duration latency, std::size_t company);
  };

  Entry& entry_for(const Key& key, std::size_t first_width);

  Client& client_;
  Scheduler& scheduler_;
  std::map<Key, Entry> entries_;
  // Many windows that each let one write through can overrun a webhook together. So the first write of each
  // also passes one of these.
  Window first_of_resources_;
  std::map<const Resource*, Window> first_of_namespaces_;
};

}  // namespace kfast
