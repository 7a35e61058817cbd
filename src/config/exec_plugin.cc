#include "config/exec_plugin.h"

#include <unistd.h>

#include "base/encoding.h"
#include "base/process.h"
#include "base/text.h"
#include "base/time.h"
#include "value/edit.h"
#include "value/json_reader.h"
#include "value/json_writer.h"
#include "value/yaml_reader.h"

namespace kfast {
namespace {

constexpr std::string_view kPluginV1 = "client.authentication.k8s.io/v1";
constexpr std::string_view kPluginV1beta1 = "client.authentication.k8s.io/v1beta1";

std::string exec_info(const Settings& settings, bool is_interactive) {
  const auto text_if_any = [](std::string_view text) {
    return text.empty() ? Value() : Value::of_string(text);
  };
  const auto flag_if_on = [](bool is_on) { return is_on ? Value::of_bool(true) : Value(); };
  const Kubeconfig::Cluster& cluster = settings.cluster;
  const std::string authority = encode_base64(settings.authority_pem);
  Arena arena;
  TreeBuilder builder(arena);
  MapBuilder spec;
  spec.add("interactive", Value::of_bool(is_interactive));
  if (settings.user.exec->wants_cluster_info) {
    spec.add("cluster",
             MapBuilder()
                 .add("server", cluster.server)
                 .add("tls-server-name", text_if_any(cluster.tls_server_name))
                 .add("insecure-skip-tls-verify", flag_if_on(cluster.is_insecure))
                 .add("certificate-authority-data", text_if_any(authority))
                 .add("proxy-url", text_if_any(cluster.proxy_url))
                 .add("disable-compression", flag_if_on(cluster.disables_compression))
                 .add("config", read_yaml(cluster.exec_extension, 0, builder).value_or(Value::null()))
                 .build(arena));
  }
  return to_json(MapBuilder()
                     .add("kind", "ExecCredential")
                     .add("apiVersion", settings.user.exec->api_version)
                     .add("spec", spec.build(arena))
                     .build(arena));
}

Result<bool> may_prompt(const ExecPlugin& plugin, bool stdin_is_free) {
  const std::string& mode = plugin.interactive_mode;
  if (!is_one_of(mode, {"Never", "IfAvailable", "Always"}) &&
      (!mode.empty() || plugin.api_version == kPluginV1)) {
    return fail("needs interactiveMode set to Never, IfAvailable or Always");
  }
  const bool has_terminal = stdin_is_free && isatty(STDIN_FILENO) == 1;
  if (mode == "Always" && !has_terminal)
    return fail(
        "needs a terminal on standard input; log in beforehand, and set interactiveMode to IfAvailable");
  return has_terminal && mode != "Never";
}

Result<PluginAnswer> read_answer(const std::string& output, const ExecPlugin& plugin) {
  Arena arena;
  TreeBuilder builder(arena);
  Parsed<Value> root = JsonReader().read(output, 0, builder);
  if (!root) root = read_yaml(output, 0, builder);
  if (!root || (*root)["kind"].text() != "ExecCredential")
    return fail("did not print an ExecCredential; run it by hand to see what it says");
  if (const std::string_view version = (*root)["apiVersion"].text(); version != plugin.api_version) {
    return fail("answered in version {}, but the kubeconfig asks for {}; make them agree",
                shortened(version, 60), plugin.api_version);
  }
  const Value status = (*root)["status"];
  PluginAnswer answer{std::string(status["token"].text()),
                      std::string(status["clientCertificateData"].text()),
                      std::string(status["clientKeyData"].text())};
  if (answer.certificate_pem.empty() != answer.key_pem.empty() ||
      (answer.token.empty() && answer.key_pem.empty())) {
    return fail("gave neither a token nor a certificate with its key; log in again");
  }
  if (status["expirationTimestamp"].is_set()) {
    using std::chrono::milliseconds;
    const auto expiry = parse_timestamp(status["expirationTimestamp"].text());
    if (!expiry) return fail("gave an expirationTimestamp that is not a time; update the plugin");
    answer.lifetime = expiry->seconds - std::chrono::floor<milliseconds>(std::chrono::system_clock::now());
  }
  return answer;
}

Result<PluginAnswer> consult(const Settings& settings, const PluginCall& call) {
  const ExecPlugin& plugin = *settings.user.exec;
  if (plugin.api_version != kPluginV1 && plugin.api_version != kPluginV1beta1) {
    return fail("has the apiVersion \"{}\"; use {} or {}", plugin.api_version, kPluginV1, kPluginV1beta1);
  }
  const Result<bool> is_interactive = may_prompt(plugin, call.stdin_is_free);
  if (!is_interactive) return pass_on(is_interactive);
  Command command{.arguments = plugin.arguments,
                  .environment = plugin.environment,
                  .shares_stdin = *is_interactive,
                  .stop = call.stop,
                  .grace = call.grace};
  command.environment.push_back("KUBERNETES_EXEC_INFO=" + exec_info(settings, *is_interactive));
  const Result<Finished> finished = run_command(command);
  if (!finished) {
    std::string hint(trim(plugin.install_hint));
    replace_all(hint, "\n", " ");
    return fail("did not start: {}; {}", finished.error().message,
                hint.empty() ? "install it, or correct the kubeconfig's user" : hint);
  }
  if (finished->was_stopped) return fail("was interrupted before it answered");
  if (finished->exit_status != 0)
    return fail("failed with exit status {}; log in again, or run it by hand", finished->exit_status);
  return read_answer(finished->output, plugin);
}

}  // namespace

Result<PluginAnswer> run_exec_plugin(const Settings& settings, const PluginCall& call) {
  Result<PluginAnswer> answer = consult(settings, call);
  if (!answer)
    return fail("the credential plugin {} {}", settings.user.exec->arguments[0], answer.error().message);
  return answer;
}

}  // namespace kfast
