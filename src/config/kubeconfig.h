#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/counters.h"
#include "base/result.h"

namespace kfast {

/// PEM text that a kubeconfig gives by path or inline.
struct PemSource {
  std::string path;
  std::string base64;

  [[nodiscard]] bool empty() const { return path.empty() && base64.empty(); }
};

struct ExecPlugin {
  std::string api_version;
  std::vector<std::string> arguments;    ///< The first is the command.
  std::vector<std::string> environment;  ///< `NAME=value`
  std::string install_hint;
  std::string interactive_mode;
  bool wants_cluster_info = false;
};

struct Impersonation {
  std::string user;
  std::string uid;
  std::vector<std::string> groups;
  std::multimap<std::string, std::string> extra;
};

/// The entries of all kubeconfig files, merged, with relative paths made to start from their file.
struct Kubeconfig {
  struct Cluster {
    std::string server;
    std::string tls_server_name;
    std::string proxy_url;
    PemSource authority;
    bool is_insecure = false;
    bool disables_compression = false;
    std::string exec_extension;  ///< JSON for an exec plugin.
  };

  struct User {
    std::string token;
    std::string token_file;
    std::string username;
    std::string password;
    PemSource certificate;
    PemSource key;
    std::optional<ExecPlugin> exec;
    std::string unsupported_provider;
    Impersonation impersonation;

    /// Any other credential outranks the plugin.
    [[nodiscard]] bool uses_plugin() const {
      return exec && token.empty() && token_file.empty() && username.empty() && certificate.empty();
    }
  };

  struct Context {
    std::string cluster;
    std::string user;
    std::string namespace_name;
  };

  std::string current_context;
  std::map<std::string, Cluster> clusters;
  std::map<std::string, User> users;
  std::map<std::string, Context> contexts;
};

/// Reads `path`, else the files of $KUBECONFIG, else ~/.kube/config if it exists; each once.
Result<Kubeconfig> load_kubeconfig(const std::string& path, Counters& counters);

}  // namespace kfast
