#include "config/settings.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "base/files.h"
#include "base/text.h"
#include "config/proxy.h"

namespace kfast {
namespace {

class Configuring : public testing::Test {
 protected:
  Configuring() {
    setenv("KUBECONFIG", "/dev/null", 1);
    unsetenv("KUBERNETES_SERVICE_HOST");
    unsetenv("POD_NAMESPACE");
    unsetenv("KUBECTL_KUBERC");
    setenv("KUBERC", "off", 1);
  }

  std::string write(const std::string& name, std::string_view text) {
    std::string path = folder.path() + "/" + name;
    EXPECT_TRUE(write_file(path, text));
    return path;
  }

  Result<std::optional<Settings>> load(const Connection& flags = {}) {
    return load_settings(flags, counters, "", folder.path());
  }

  TemporaryFolder folder = TemporaryFolder::create("config-").value();
  Counters counters;
};

constexpr std::string_view kPem = "-----BEGIN CERTIFICATE-----\n";
constexpr std::string_view kWholeConfig =
    "current-context: c\ncontexts: [{name: c, context: {cluster: k, user: u, namespace: ns}}]\n"
    "clusters: [{name: k, cluster: {server: 'https://one/path/', certificate-authority: ca.pem, "
    "tls-server-name: x}}]\n"
    "users: [{name: u, user: {token: second, as: jane}}]\n";

TEST_F(Configuring, FirstFileWinsEntryByEntry) {
  write("ca.pem", kPem);
  const std::string list = write("first", "users: [{name: u, user: {token: first}}]") +
                           ":missing::" + write("second", kWholeConfig);
  setenv("KUBECONFIG", list.c_str(), 1);
  const Settings settings = load().value().value();
  EXPECT_EQ(settings.user.token + settings.user.impersonation.user, "first");
  EXPECT_EQ(settings.server.origin() + settings.server.path, "https://one:443/path");
  EXPECT_EQ(settings.authority_pem, kPem);
  EXPECT_EQ(counters.kubeconfig_loads, 2U);
}

TEST_F(Configuring, FlagsOverrideSingleFields) {
  const std::string path = write("config", kWholeConfig);
  const Settings settings =
      load({.kubeconfig = path, .server = "https://two:6443", .insecure_skip_tls_verify = true})
          .value()
          .value();
  EXPECT_EQ(settings.cluster.tls_server_name + settings.authority_pem, "");
  EXPECT_EQ(settings.user.token + settings.default_namespace, "secondns");
  EXPECT_EQ(load({.kubeconfig = path, .server = "http://plain", .insecure_skip_tls_verify = true})
                .value()
                ->user.token,
            "");
  EXPECT_EQ(load({.kubeconfig = path, .context = "x"}).error().message,
            "the kubeconfig has no context \"x\"; it has: c");
}

TEST_F(Configuring, InsideAPodItsServiceAccountIsUsed) {
  EXPECT_FALSE(load().value());
  setenv("KUBERNETES_SERVICE_HOST", "::1", 1);
  setenv("KUBERNETES_SERVICE_PORT", "6443", 1);
  EXPECT_FALSE(load().value());
  const std::string token = write("token", "x");
  write("ca.crt", kPem);
  write("namespace", "team\n");
  const Settings settings = load().value().value();
  EXPECT_EQ(settings.server.origin(), "https://[::1]:6443");
  EXPECT_EQ(settings.user.token_file, token);
  EXPECT_EQ(settings.default_namespace, "team");
  EXPECT_EQ(load({.server = "https://elsewhere"}).value()->user.token_file, "");
}

TEST_F(Configuring, KubeconfigFaultNamesItsLineAndNoValue) {
  const std::string path = write("config", "users:\r- name: u\r  user: {token: 12345}\r");
  EXPECT_EQ(load({.kubeconfig = path}).error().message,
            path + ":3:17: invalid kubeconfig: token must be a string; put it in quotes");
}

TEST_F(Configuring, KubeconfigAliasesCannotExpandWithoutEnd) {
  std::string doubling = "a0: &a0 {k: " + std::string(1000, 'x') + "}\n";
  for (int i = 1; i < 60; ++i) doubling += fmt::format("a{0}: &a{0} {{<<: [*a{1}, *a{1}]}}\n", i, i - 1);
  EXPECT_TRUE(contains(load({.kubeconfig = write("config", doubling)}).error().message, "aliases expand"));
  EXPECT_FALSE(load({.kubeconfig = write("config", "a: &a {<<: *a}")}));
}

TEST_F(Configuring, PluginPolicyHoldsWithoutTheCommandLine) {
  const Connection flags{
      .kubeconfig = write("config", "users: [{name: u, user: {exec: {command: ./sub/../login}}}]"),
      .user = "u",
      .server = "https://localhost"};
  const auto verdict = [&](const std::string& policy) {
    const std::string head = "apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n";
    setenv("KUBERC", write("kuberc", head + policy).c_str(), 1);
    const auto settings = load(flags);
    return settings ? "allowed" : settings.error().message;
  };
  const std::string listing = "credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: ";
  const std::string login = folder.path() + "/login";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "allowed"},
      {"credentialPluginPolicy: AllowAll", "allowed"},
      {"credentialPluginPolicy: DenyAll", "it is DenyAll"},
      {"credentialPluginPolicy: denyall", "must be AllowAll, DenyAll or Allowlist"},
      {"credentialPluginPolicy: [DenyAll]", "must be AllowAll, DenyAll or Allowlist"},
      {"credentialPluginAllowlist: [{command: a}]", "needs credentialPluginPolicy: Allowlist"},
      {listing, "at least one entry"},
      {listing + "[]", "at least one entry"},
      {listing + "[{}]", "needs a command"},
      {listing + "[{name: a, command: b}]", "differ"},
      {listing + "[{command: ./login}]", "must have no ."},
      {listing + "[{command: /bin//login}]", "must have no ."},
      {listing + "[{command: login}]", "add it to credentialPluginAllowlist"},
      {listing + "[{command: other}, {command: " + login + "}]", "allowed"},
      {listing + "[{name: " + login + "}]", "allowed"}};
  for (const auto& [policy, words] : cases) EXPECT_PRED2(contains, verdict(policy), words) << policy;
}

TEST(Proxy, HasItsSchemesPortAndKeepsThePasswordApart) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"", "", ""},
      {"http://proxy", "http://proxy:80", ""},
      {"proxy", "http://proxy:80", ""},
      {"HTTPS://proxy/", "https://proxy:443", ""},
      {"socks5://[::1]", "socks5h://[::1]:1080", ""},
      {"ann:a@b:c@proxy:3128", "http://proxy:3128", "ann:a%40b%3Ac"},
      {"http://ann@corp:%2f%2541@proxy", "http://proxy:80", "ann%40corp:%2f%2541"}};
  for (const auto& [text, url, credentials] : cases) {
    const Proxy proxy = Proxy::parse(text).value();
    EXPECT_EQ(proxy.url, url);
    EXPECT_EQ(proxy.credentials, credentials);
  }
  for (const char* text :
       {"http://ann:SECRET/@proxy", "http://ann:1#SECRET@proxy", "http://ann:SECRET%@proxy",
        "http://ann:SECRET", "ann:SECRET://@proxy", "http://ann:SECRET@", "http://ann:SECRET%0a@proxy"}) {
    EXPECT_FALSE(contains(to_lower(Proxy::parse(text).error().message), "secret")) << text;
  }
}

TEST(Proxy, ReadsTheVariablesAsKubectlDoes) {
  const ProxyVariables variables{"secure", "plain",
                                 "Corp.example, .sub.example,192.0.2.0/24,ported.example:8443"};
  for (const char* url : {"https://localhost", "https://127.0.0.9", "https://[::1]", "https://corp.example",
                          "https://a.corp.example", "https://a.sub.example", "https://192.0.2.7:6443",
                          "https://ported.example:8443"}) {
    EXPECT_EQ(proxy_for(url, variables), "") << url;
  }
  for (const char* url :
       {"https://notcorp.example", "https://sub.example", "https://192.0.3.7", "https://ported.example"}) {
    EXPECT_EQ(proxy_for(url, variables), "secure") << url;
  }
  EXPECT_EQ(proxy_for("http://other.example", variables), "plain");
}

}  // namespace
}  // namespace kfast
