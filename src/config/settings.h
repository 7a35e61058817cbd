#pragma once

#include <optional>
#include <string>

#include "config/kubeconfig.h"
#include "config/url.h"
#include "kfast/connection.h"

namespace kfast {

/// Everything needed to talk to one cluster, after flags and kubeconfig are weighed against each other.
struct Settings {
  Url server;
  Kubeconfig::Cluster cluster;
  std::string authority_pem;  ///< Empty means the system's authorities.
  std::string proxy;
  Kubeconfig::User user;
  std::string certificate_pem;
  std::string key_pem;
  std::string default_namespace;
};

constexpr std::string_view kServiceAccountFolder = "/var/run/secrets/kubernetes.io/serviceaccount";

/// Nothing if no cluster is configured at all.
Result<std::optional<Settings>> load_settings(
    const Connection& flags, Counters& counters,
    std::string_view service_account_folder = kServiceAccountFolder);

}  // namespace kfast
