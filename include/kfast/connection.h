#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace kfast {

/// How to reach a cluster. Each field means what kubectl's flag of that name means; an empty one leaves
/// the matter to the kubeconfig.
struct Connection {
  std::string kubeconfig;
  std::string context;
  std::string cluster;
  std::string user;
  std::string namespace_name;

  std::string server;
  std::string tls_server_name;
  std::string certificate_authority;
  bool insecure_skip_tls_verify = false;
  bool disable_compression = false;

  std::string token;
  std::string username;
  std::string password;
  std::string client_certificate;
  std::string client_key;
  std::string as_user;
  std::string as_uid;
  std::vector<std::string> as_groups;

  /// For one request; zero means no limit but the server's.
  std::chrono::milliseconds request_timeout{0};
  /// Requests in flight. More than 100 count as 100, which is all that a server takes on a connection.
  int concurrency = 64;
  /// Where schemas are kept between runs; by default $XDG_CACHE_HOME/kfast or ~/.cache/kfast.
  std::string cache_dir;

  std::vector<std::string> as_user_extra;  ///< Each `key=value`.
  std::string proxy_url;
};

}  // namespace kfast
