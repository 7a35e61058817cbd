#include "config/settings.h"

#include <unistd.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "config/authorities.h"
#include "config/kuberc.h"

namespace kfast {
namespace {

// A name that the user asked for must exist; one that a context merely lacks gives an empty entry.
template <class Entry>
Result<Entry> pick_entry(const std::map<std::string, Entry>& entries, std::string_view what,
                         const std::string& name, bool must_exist) {
  if (const auto found = entries.find(name); found != entries.end()) return found->second;
  if (!must_exist || name.empty()) return Entry();
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const auto& entry : entries) names.push_back(entry.first);
  return fail("the kubeconfig has no {} \"{}\"; it has: {}", what, name,
              shortened(names.empty() ? "none" : join(names, ", "), 200));
}

void set_if_given(std::string& setting, const std::string& flag) {
  if (!flag.empty()) setting = flag;
}

void override_cluster(Kubeconfig::Cluster& cluster, const Connection& flags) {
  if (!flags.server.empty()) cluster.tls_server_name.clear();
  set_if_given(cluster.server, flags.server);
  set_if_given(cluster.tls_server_name, flags.tls_server_name);
  set_if_given(cluster.proxy_url, flags.proxy_url);
  if (!flags.certificate_authority.empty() || flags.insecure_skip_tls_verify) {
    cluster.authority = {flags.certificate_authority};
    cluster.is_insecure = flags.insecure_skip_tls_verify;
  }
  cluster.disables_compression = cluster.disables_compression || flags.disable_compression;
}

Result<> override_user(Kubeconfig::User& user, const Connection& flags) {
  if (!flags.token.empty()) user.token_file.clear();
  set_if_given(user.token, flags.token);
  set_if_given(user.username, flags.username);
  set_if_given(user.password, flags.password);
  if (!flags.client_certificate.empty()) user.certificate = {flags.client_certificate};
  if (!flags.client_key.empty()) user.key = {flags.client_key};
  set_if_given(user.impersonation.user, flags.as_user);
  set_if_given(user.impersonation.uid, flags.as_uid);
  if (!flags.as_groups.empty()) user.impersonation.groups = flags.as_groups;
  if (!flags.as_user_extra.empty()) user.impersonation.extra.clear();
  for (const std::string& extra : flags.as_user_extra) {
    const auto [key, value] = cut(extra, '=');
    if (key.empty() || !contains(extra, "=")) return fail("--as-user-extra takes key=value");
    user.impersonation.extra.emplace(key, value);
  }
  return {};
}

// Inside a pod, its service account fills in what nothing else has said.
void use_service_account(Settings& settings, std::string_view folder) {
  const std::string host = environment("KUBERNETES_SERVICE_HOST");
  const std::string port = environment("KUBERNETES_SERVICE_PORT");
  const std::string token_file = fmt::format("{}/token", folder);
  if (host.empty() || port.empty() || access(token_file.c_str(), F_OK) != 0) return;
  if (settings.default_namespace.empty()) settings.default_namespace = environment("POD_NAMESPACE");
  if (settings.default_namespace.empty()) {
    settings.default_namespace = trim(read_file(fmt::format("{}/namespace", folder)).value_or(""));
  }
  if (!settings.cluster.server.empty()) return;
  settings.cluster.server = fmt::format("https://{}:{}", contains(host, ":") ? "[" + host + "]" : host, port);
  if (settings.cluster.authority.empty() && !settings.cluster.is_insecure) {
    settings.cluster.authority = {fmt::format("{}/ca.crt", folder)};
  }
  if (settings.user.token.empty()) settings.user.token_file = token_file;
}

Result<> load_pem(const PemSource& source, std::string_view key, std::string& pem) {
  if (source.empty()) return {};
  if (!source.path.empty() && !source.base64.empty())
    return fail("the kubeconfig sets both {0} and {0}-data; keep one", key);
  if (source.path.empty()) {
    pem = decode_base64(source.base64).value_or("");
  } else if (auto text = read_file(source.path)) {
    pem = std::move(*text);
  } else {
    return fail("{}: {}; correct the path", key, text.error().message);
  }
  if (contains(pem, "-----BEGIN ")) return {};
  return source.path.empty() ? fail("{}-data is not PEM in base64; fetch the kubeconfig again", key)
                             : fail("{}: {} is not in PEM format; convert it with openssl", key, source.path);
}

Result<> check_consistency(const Settings& settings) {
  const Kubeconfig::User& user = settings.user;
  const Impersonation& as = user.impersonation;
  if (settings.cluster.is_insecure && !settings.cluster.authority.empty()) {
    return fail("a certificate authority cannot be used together with insecure-skip-tls-verify; keep one");
  }
  if (user.certificate.empty() != user.key.empty())
    return fail("client-certificate and client-key go together; give both");
  if (!user.token.empty() && !user.username.empty())
    return fail("a token cannot be used together with a username; keep one");
  if (as.user.empty() && !(as.uid.empty() && as.groups.empty() && as.extra.empty())) {
    return fail("to impersonate a group, a uid or an extra field, also name a user with --as");
  }
  if (!user.unsupported_provider.empty()) {
    return fail("the auth-provider \"{}\" is not supported; use its exec plugin", user.unsupported_provider);
  }
  return {};
}

Result<Proxy> find_proxy(const std::string& proxy_url, const Url& server) {
  if (proxy_url.empty()) return Proxy::from_environment(server.origin());
  if (!contains(proxy_url, "://")) return fail("proxy-url must start with http://, https:// or socks5://");
  Result<Proxy> proxy = Proxy::parse(proxy_url);
  if (!proxy) return fail("proxy-url is not a proxy's URL: {}", proxy.error().message);
  return proxy;
}

Result<> find_route(Settings& settings) {
  const Kubeconfig::Cluster& cluster = settings.cluster;
  const bool suggests_tls =
      !cluster.authority.empty() || cluster.is_insecure || !settings.user.certificate.empty();
  const auto server =
      Url::parse(contains(cluster.server, "://") ? cluster.server
                                                 : (suggests_tls ? "https://" : "http://") + cluster.server);
  if (!server)
    return fail("the server's address is not a URL: {}; write it as in https://host:6443",
                server.error().message);
  if (!is_one_of(server->scheme, {"http", "https"}))
    return fail("the server's address must start with https://");
  settings.server = *server;
  Result<Proxy> proxy = find_proxy(cluster.proxy_url, *server);
  if (!proxy) return pass_on(proxy);
  settings.proxy = std::move(*proxy);
  // Credentials never travel in clear.
  if (server->scheme == "http") settings.user = {.impersonation = settings.user.impersonation};
  return {};
}

}  // namespace

Result<std::optional<Settings>> load_settings(const Connection& flags, Counters& counters,
                                              const std::string& kuberc,
                                              std::string_view service_account_folder) {
  const Result<Kubeconfig> config = load_kubeconfig(flags.kubeconfig, counters);
  if (!config) return pass_on(config);
  auto context = pick_entry(config->contexts, "context",
                            flags.context.empty() ? config->current_context : flags.context, true);
  if (!context) return pass_on(context);
  set_if_given(context->cluster, flags.cluster);
  set_if_given(context->user, flags.user);
  set_if_given(context->namespace_name, flags.namespace_name);
  auto cluster = pick_entry(config->clusters, "cluster", context->cluster,
                            !flags.cluster.empty() || flags.server.empty());
  if (!cluster) return pass_on(cluster);
  auto user = pick_entry(config->users, "user", context->user, !flags.user.empty());
  if (!user) return pass_on(user);
  override_cluster(*cluster, flags);
  if (const Result<> overridden = override_user(*user, flags); !overridden) return pass_on(overridden);
  if (cluster->server.empty() && !context->cluster.empty())
    return fail("the cluster \"{}\" has no server; add one to the kubeconfig, or give --server",
                context->cluster);

  Settings settings{.cluster = *cluster, .user = *user, .default_namespace = context->namespace_name};
  use_service_account(settings, service_account_folder);
  if (settings.cluster.server.empty()) return std::nullopt;
  Result<> step = find_route(settings);
  if (step) step = check_consistency(settings);
  if (step) step = load_pem(settings.cluster.authority, "certificate-authority", settings.authority_pem);
  if (step) step = load_pem(settings.user.certificate, "client-certificate", settings.certificate_pem);
  if (step) step = load_pem(settings.user.key, "client-key", settings.key_pem);
  if (const Kubeconfig::User& chosen = settings.user; step && chosen.exec && chosen.uses_plugin())
    step = check_plugin_policy(kuberc, chosen.exec->arguments[0]);
  if (!step) return pass_on(step);
  const bool uses_tls = settings.server.scheme == "https" || settings.proxy.url.starts_with("https:");
  if (uses_tls && settings.authority_pem.empty() && !settings.cluster.is_insecure)
    settings.system_authorities_pem = authorities_from_environment();
  if (!settings.authority_pem.empty()) ++counters.ca_loads;
  return settings;
}

}  // namespace kfast
