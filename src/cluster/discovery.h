#pragma once

#include <map>
#include <set>
#include <string>

#include "cluster/rest.h"

namespace kfast {

/// Finds out which kinds the server has. Nothing of it is kept on disk, so it is never stale.
class Discovery {
 public:
  Discovery(Client& client, Resources& resources) : client_(client), resources_(resources) {}

  /// Two requests, which on most servers tell everything. It may be called again for news.
  Task<Result<>> start();

  /// A server without aggregated discovery has to be asked for each version of these groups.
  Task<> complete(std::set<std::string> groups);

  [[nodiscard]] std::set<std::string> groups() const;

  /// Why the kinds of a group may be missing, such as an aggregated API that is down; or empty.
  [[nodiscard]] std::string outage_of(std::string_view group) const;

 private:
  void take_root(Value root);
  void take_aggregated_group(Value group);
  void take_resource_list(const std::string& group, const std::string& version, Value list);

  Client& client_;
  Resources& resources_;
  std::vector<std::pair<std::string, std::string>> unread_versions_;
  std::map<std::string, std::string, std::less<>> outages_;
};

/// The x of the server's version 1.x; nothing if it does not tell.
Task<std::optional<int>> get_minor_version(Client& client);

}  // namespace kfast
