#include "config/kubeconfig.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "value/edit.h"
#include "value/json_writer.h"
#include "value/yaml_scalar.h"

namespace kfast {
namespace {

// yaml-cpp throws; merge_file turns that into an error with the line.
class KubeconfigFile {
 public:
  explicit KubeconfigFile(const std::string& path) : folder_(std::filesystem::absolute(path).parent_path()) {}

  // The first file to define an entry wins.
  void merge_into(Kubeconfig& config, const YAML::Node& root) const {
    if (config.current_context.empty()) config.current_context = text(root, "current-context");
    for (const YAML::Node& entry : named_items(root, "clusters"))
      config.clusters.emplace(text(entry, "name"), cluster(child(entry, "cluster")));
    for (const YAML::Node& entry : named_items(root, "users"))
      config.users.emplace(text(entry, "name"), user(child(entry, "user")));
    for (const YAML::Node& entry : named_items(root, "contexts")) {
      const YAML::Node context = child(entry, "context");
      config.contexts.emplace(
          text(entry, "name"),
          Kubeconfig::Context{text(context, "cluster"), text(context, "user"), text(context, "namespace")});
    }
  }

 private:
  static YAML::Node child(const YAML::Node& map, const char* key) {
    if (map.IsNull()) return map;
    if (!map.IsMap())
      throw YAML::Exception(map.Mark(), fmt::format("expected a map with keys such as {}", key));
    return map[key] ? map[key] : YAML::Node();
  }

  static std::string text(const YAML::Node& map, const char* key) {
    const YAML::Node node = child(map, key);
    if (!node.IsNull() && !node.IsScalar())
      throw YAML::Exception(node.Mark(), fmt::format("{} must be a string", key));
    return node.Scalar();
  }

  static bool flag(const YAML::Node& map, const char* key) {
    const YAML::Node node = child(map, key);
    bool is_on = false;
    if (!node.IsNull() && !YAML::convert<bool>::decode(node, is_on)) {
      throw YAML::Exception(node.Mark(), fmt::format("{} must be true or false", key));
    }
    return is_on;
  }

  static std::vector<YAML::Node> items(const YAML::Node& map, const char* key) {
    const YAML::Node node = child(map, key);
    if (!node.IsNull() && !node.IsSequence())
      throw YAML::Exception(node.Mark(), fmt::format("{} must be a list", key));
    return {node.begin(), node.end()};
  }

  // Either of two entries with one name could be the cluster that was meant, so kubectl takes neither.
  static std::vector<YAML::Node> named_items(const YAML::Node& map, const char* key) {
    std::vector<YAML::Node> entries = items(map, key);
    std::set<std::string> names;
    for (const YAML::Node& entry : entries) {
      if (!names.insert(text(entry, "name")).second)
        throw YAML::Exception(entry.Mark(), fmt::format("duplicate name among the {}; keep one", key));
    }
    return entries;
  }

  [[nodiscard]] std::string located(const std::string& path) const {
    return path.empty() ? path : (folder_ / path).string();
  }

  [[nodiscard]] PemSource pem(const YAML::Node& map, const std::string& key) const {
    return {located(text(map, key.c_str())), text(map, (key + "-data").c_str())};
  }

  [[nodiscard]] Kubeconfig::Cluster cluster(const YAML::Node& node) const {
    Kubeconfig::Cluster entry{text(node, "server"),
                              text(node, "tls-server-name"),
                              text(node, "proxy-url"),
                              pem(node, "certificate-authority"),
                              flag(node, "insecure-skip-tls-verify"),
                              flag(node, "disable-compression")};
    for (const YAML::Node& extension : items(node, "extensions")) {
      if (text(extension, "name") == "client.authentication.k8s.io/exec") {
        Arena arena;
        entry.exec_extension = to_json(as_value(arena, child(extension, "extension")));
      }
    }
    return entry;
  }

  static Value as_value(Arena& arena, const YAML::Node& node) {
    if (node.IsScalar()) {
      const std::string_view scalar = arena.copy(std::string_view(node.Scalar()));
      return node.Tag() == "?" ? resolve_plain_scalar(scalar) : Value::of_string(scalar);
    }
    MapBuilder map;
    std::vector<Value> list;
    for (const auto& part : node) {
      if (node.IsMap()) {
        map.add(arena.copy(std::string_view(part.first.Scalar())), as_value(arena, part.second));
      } else {
        list.push_back(as_value(arena, part));
      }
    }
    return node.IsMap() ? map.build(arena) : node.IsSequence() ? Value::of_list(arena, list) : Value::null();
  }

  [[nodiscard]] Kubeconfig::User user(const YAML::Node& node) const {
    Kubeconfig::User entry{text(node, "token"),    located(text(node, "tokenFile")), text(node, "username"),
                           text(node, "password"), pem(node, "client-certificate"),  pem(node, "client-key")};
    if (!child(node, "exec").IsNull()) entry.exec = exec(child(node, "exec"));
    const YAML::Node provider = child(node, "auth-provider");
    const std::string id_token = text(child(provider, "config"), "id-token");
    if (entry.token.empty()) entry.token = id_token;
    if (entry.token.empty()) entry.unsupported_provider = text(provider, "name");
    entry.impersonation = {text(node, "as"), text(node, "as-uid")};
    for (const YAML::Node& group : items(node, "as-groups"))
      entry.impersonation.groups.push_back(group.Scalar());
    for (const auto& extra : child(node, "as-user-extra")) {
      for (const YAML::Node& value : extra.second)
        entry.impersonation.extra.emplace(extra.first.Scalar(), value.Scalar());
    }
    return entry;
  }

  [[nodiscard]] ExecPlugin exec(const YAML::Node& node) const {
    const std::string command = text(node, "command");
    ExecPlugin plugin{text(node, "apiVersion"),
                      {contains(command, "/") ? located(command) : command},
                      {},
                      text(node, "installHint"),
                      text(node, "interactiveMode"),
                      flag(node, "provideClusterInfo")};
    for (const YAML::Node& argument : items(node, "args")) plugin.arguments.push_back(argument.Scalar());
    for (const YAML::Node& variable : items(node, "env")) {
      plugin.environment.push_back(text(variable, "name") + "=" + text(variable, "value"));
    }
    return plugin;
  }

  std::filesystem::path folder_;
};

Result<> merge_file(const std::string& path, Kubeconfig& config, Counters& counters) {
  const auto text = read_file(path);
  if (!text) return fail("kubeconfig: {}; check --kubeconfig and KUBECONFIG", text.error().message);
  ++counters.kubeconfig_loads;
  try {
    KubeconfigFile(path).merge_into(config, YAML::Load(*text));
  } catch (const YAML::Exception& error) {
    // What follows a colon is text from the file, which may be a credential.
    return fail("{}:{}:{}: invalid kubeconfig: {}", path, error.mark.line + 1, error.mark.column + 1,
                cut(error.msg, ':').first);
  }
  return {};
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
