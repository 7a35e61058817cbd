#include "config/kubeconfig.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/source.h"
#include "base/text.h"
#include "config/yaml_document.h"
#include "manifest/text_stream.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// A value of the wrong type reads as empty, and the first such fault refuses the file.
class KubeconfigFile {
 public:
  explicit KubeconfigFile(const std::string& path) : folder_(std::filesystem::absolute(path).parent_path()) {}

  // The first file to define an entry wins.
  Parsed<void> merge_into(Kubeconfig& config, Value root) {
    if (!is_one_of(text(root, "kind"), {"", "Config"}) || !is_one_of(text(root, "apiVersion"), {"", "v1"}))
      refuse(root, "it needs kind: Config and apiVersion: v1");
    const std::string current_context = text(root, "current-context");
    if (config.current_context.empty()) config.current_context = current_context;
    for (const Value entry : named_items(root, "clusters"))
      config.clusters.emplace(text(entry, "name"), cluster(child(entry, "cluster")));
    for (const Value entry : named_items(root, "users"))
      config.users.emplace(text(entry, "name"), user(child(entry, "user")));
    for (const Value entry : named_items(root, "contexts")) {
      const Value context = child(entry, "context");
      config.contexts.emplace(
          text(entry, "name"),
          Kubeconfig::Context{text(context, "cluster"), text(context, "user"), text(context, "namespace")});
    }
    return verdict_;
  }

 private:
  void refuse(Value value, std::string cause) {
    if (verdict_) verdict_ = syntax_error(value.offset(), std::move(cause));
  }

  Value child(Value map, std::string_view key) {
    if (map.is_set() && !map.is_map()) refuse(map, fmt::format("expected a map with keys such as {}", key));
    return map[key];
  }

  std::string as_text(Value value, std::string_view what) {
    if (value.is_set() && !value.is_string()) {
      const bool lacks_quotes = value.is_bool() || value.is_number();
      refuse(value, fmt::format("{} must be a string{}", what, lacks_quotes ? "; put it in quotes" : ""));
    }
    return std::string(value.text());
  }

  std::string text(Value map, std::string_view key) { return as_text(child(map, key), key); }

  bool flag(Value map, std::string_view key) {
    const Value value = child(map, key);
    if (value.is_set() && !value.is_bool())
      refuse(value, fmt::format("{} must be true or false, without quotes", key));
    return value.is_true();
  }

  std::span<const Value> items(Value map, std::string_view key) {
    const Value list = child(map, key);
    if (list.is_set() && !list.is_list()) refuse(list, fmt::format("{} must be a list", key));
    return list.items();
  }

  std::vector<std::string> texts(Value map, std::string_view key) {
    std::vector<std::string> all;
    for (const Value item : items(map, key)) all.push_back(as_text(item, fmt::format("each of {}", key)));
    return all;
  }

  // Either of two entries with one name could be the cluster that was meant, so kubectl takes neither.
  std::span<const Value> named_items(Value map, std::string_view key) {
    const std::span<const Value> entries = items(map, key);
    std::set<std::string> names;
    for (const Value entry : entries) {
      if (!names.insert(text(entry, "name")).second)
        refuse(entry, fmt::format("duplicate name among the {}; keep one", key));
    }
    return entries;
  }

  [[nodiscard]] std::string located(const std::string& path) const {
    return path.empty() ? path : (folder_ / path).string();
  }

  PemSource pem(Value map, const std::string& key) {
    return {located(text(map, key)), text(map, key + "-data")};
  }

  Kubeconfig::Cluster cluster(Value fields) {
    Kubeconfig::Cluster entry{text(fields, "server"),
                              text(fields, "tls-server-name"),
                              text(fields, "proxy-url"),
                              pem(fields, "certificate-authority"),
                              flag(fields, "insecure-skip-tls-verify"),
                              flag(fields, "disable-compression")};
    for (const Value extension : items(fields, "extensions")) {
      if (text(extension, "name") == "client.authentication.k8s.io/exec" && extension["extension"].is_set())
        entry.exec_extension = to_json(extension["extension"]);
    }
    return entry;
  }

  Kubeconfig::User user(Value fields) {
    Kubeconfig::User entry{
        text(fields, "token"),    located(text(fields, "tokenFile")), text(fields, "username"),
        text(fields, "password"), pem(fields, "client-certificate"),  pem(fields, "client-key")};
    if (fields["exec"].is_set()) entry.exec = exec(fields["exec"]);
    const Value provider = fields["auth-provider"];
    const std::string id_token = text(child(provider, "config"), "id-token");
    if (entry.token.empty()) entry.token = id_token;
    if (entry.token.empty()) entry.unsupported_provider = text(provider, "name");
    entry.impersonation = {text(fields, "as"), text(fields, "as-uid"), texts(fields, "as-groups")};
    const Value extras = fields["as-user-extra"];
    if (extras.is_set() && !extras.is_map()) refuse(extras, "as-user-extra must be a map");
    for (const Member& extra : extras.members()) {
      for (const std::string& value : texts(extras, extra.name()))
        entry.impersonation.extra.emplace(extra.name(), value);
    }
    return entry;
  }

  ExecPlugin exec(Value fields) {
    std::string command = text(fields, "command");
    // The path that kuberc's policy judges must be the one that runs, also where `..` follows a link.
    if (contains(command, "/")) command = (folder_ / command).lexically_normal().string();
    ExecPlugin plugin{
        text(fields, "apiVersion"),  texts(fields, "args"),           {},
        text(fields, "installHint"), text(fields, "interactiveMode"), flag(fields, "provideClusterInfo")};
    plugin.arguments.insert(plugin.arguments.begin(), command);
    for (const Value variable : items(fields, "env"))
      plugin.environment.push_back(text(variable, "name") + "=" + text(variable, "value"));
    return plugin;
  }

  std::filesystem::path folder_;
  Parsed<void> verdict_;
};

Result<> merge_file(const std::string& path, Kubeconfig& config, Counters& counters) {
  Result<std::string> bytes = read_file(path);
  if (!bytes) return fail("kubeconfig: {}; check --kubeconfig and KUBECONFIG", bytes.error().message);
  ++counters.kubeconfig_loads;
  Result<std::string> text = as_clean_text(std::move(*bytes));
  if (!text) return fail("{}: invalid kubeconfig: {}", path, text.error().message);
  Arena arena;
  const Parsed<Value> root = read_first_document(*text, arena);
  const Parsed<void> merged = root ? KubeconfigFile(path).merge_into(config, *root) : pass_on(root);
  if (merged) return {};
  const Source source({path, 1, 1}, std::move(*text));
  return fail("{}: invalid kubeconfig: {}", to_string(source.locate(merged.error().offset)),
              merged.error().message);
}

bool is_missing_file(const std::string& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

Result<std::vector<std::string>> kubeconfig_paths(const std::string& explicit_path) {
  if (!explicit_path.empty()) return std::vector{explicit_path};
  std::vector<std::string> paths;
  const std::string list = environment("KUBECONFIG");
  for (const std::string_view path : split(list, ':')) {
    if (!is_missing_file(std::string(path)) && std::ranges::count(paths, path) == 0) paths.emplace_back(path);
  }
  if (!list.empty() && paths.empty())
    return fail("no file that KUBECONFIG names exists: {}; correct it, or unset it to use ~/.kube/config",
                list);
  const std::string home = environment("HOME");
  if (list.empty() && !home.empty() && !is_missing_file(home + "/.kube/config"))
    paths.push_back(home + "/.kube/config");
  return paths;
}

}  // namespace

Result<Kubeconfig> load_kubeconfig(const std::string& path, Counters& counters) {
  const auto paths = kubeconfig_paths(path);
  if (!paths) return pass_on(paths);
  Kubeconfig config;
  for (const std::string& file : *paths) {
    if (const auto merged = merge_file(file, config, counters); !merged) return pass_on(merged);
  }
  return config;
}

}  // namespace kfast
