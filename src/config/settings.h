#pragma once

#include <optional>
#include <string>

#include "config/kubeconfig.h"
#include "config/proxy.h"
#include "config/url.h"
#include "kfast/connection.h"

namespace kfast {

/// Everything needed to talk to one cluster, after flags and kubeconfig are weighed against each other.
struct Settings {
  Url server;
  Kubeconfig::Cluster cluster;
  std::string authority_pem;                          ///< Empty means the system's authorities.
  std::optional<std::string> system_authorities_pem;  ///< If the environment replaces those.
  Proxy proxy;
  Kubeconfig::User user;
  std::string certificate_pem;
  std::string key_pem;
  std::string default_namespace;
};

constexpr std::string_view kServiceAccountFolder = "/var/run/secrets/kubernetes.io/serviceaccount";

/// Nothing if no cluster is configured at all. `kuberc` is the file whose policy a credential plugin must
/// pass; empty for $KUBERC or ~/.kube/kuberc.
Result<std::optional<Settings>> load_settings(
    const Connection& flags, Counters& counters, const std::string& kuberc = "",
    std::string_view service_account_folder = kServiceAccountFolder);

}  // namespace kfast
