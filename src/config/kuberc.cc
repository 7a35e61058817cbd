#include "config/kuberc.h"

#include <unistd.h>

#include <filesystem>

#include "base/files.h"
#include "base/source.h"
#include "base/text.h"
#include "config/plugin_policy.h"
#include "manifest/boundaries.h"
#include "manifest/text_stream.h"
#include "value/yaml_reader.h"

namespace kfast {
namespace {

constexpr std::string_view kKubercVersion = "kubectl.config.k8s.io/v1beta1";
constexpr std::string_view kOldKubercVersion = "kubectl.config.k8s.io/v1alpha1";

// kubectl passes over a file that it cannot use. Its owner expects those defaults, so we stop instead.
tl::unexpected<Error> unusable(const Source& source, std::uint32_t offset, std::string_view cause) {
  return fail("{}: {}; correct it, or set KUBERC=off", to_string(source.locate(offset)), cause);
}

// The first document that is a Preference; absent if the file has no document at all.
Result<Value> read_preference(const Source& source, Arena& arena) {
  const std::string_view text = source.text();
  bool has_others = false;
  for (std::size_t start = 0; start < text.size();) {
    const MarkerLine marker = next_marker(text, start);
    TreeBuilder builder(arena);
    const Parsed<Value> root =
        read_yaml(text.substr(start, marker.start - start), static_cast<std::uint32_t>(start), builder);
    if (!root) return unusable(source, root.error().offset, root.error().message);
    if ((*root)["kind"].text() == "Preference" &&
        is_one_of((*root)["apiVersion"].text(), {kKubercVersion, kOldKubercVersion}))
      return *root;
    has_others = has_others || root->is_set();
    start = marker.end;
  }
  if (!has_others) return Value();
  return unusable(source, 0, fmt::format("it needs kind: Preference and apiVersion: {}", kKubercVersion));
}

bool names_command(std::string_view text, std::string_view command) {
  std::vector<std::string_view> words = split(trim(text), ' ');
  std::erase(words, "");
  return join(words, " ") == command;
}

// Empty if there is none.
Result<std::string> find_kuberc(const std::string& given) {
  if (to_lower(environment("KUBECTL_KUBERC")) == "false") return "";
  const std::string variable = environment("KUBERC");
  if (variable == "off") {
    if (given.empty()) return "";
    return fail("--kuberc names a file, but KUBERC is off; drop one of the two");
  }
  if (!given.empty() || !variable.empty()) return given.empty() ? variable : given;
  const std::string usual = environment("HOME") + "/.kube/kuberc";
  return access(usual.c_str(), F_OK) == 0 ? usual : "";
}

Result<std::string> read_kuberc(const std::string& path) {
  if (path.empty()) return "";
  Result<std::string> bytes = read_file(path);
  if (!bytes) return fail("kuberc: {}; check --kuberc and KUBERC", bytes.error().message);
  Result<std::string> text = as_clean_text(std::move(*bytes));
  if (!text) return fail("{}: {}", path, text.error().message);
  return text;
}

// Calls `use` with the file's Preference, which lives only during the call.
template <class T>
Result<T> with_preference(const std::string& file,
                          const std::function<Result<T>(const Source&, Value)>& use) {
  Result<std::string> text = read_kuberc(file);
  if (!text) return pass_on(text);
  const Source source({file, 1, 1}, std::move(*text));
  Arena arena;
  const Result<Value> root = read_preference(source, arena);
  return root ? use(source, *root) : pass_on(root);
}

Result<FlagDefaults> flag_defaults_in(const Source& source, Value root, std::string_view command) {
  const bool is_old = root["apiVersion"].text() == kOldKubercVersion;
  FlagDefaults defaults{source.file()};
  for (const Value entry : root[is_old ? "overrides" : "defaults"].items()) {
    for (const Value option : entry[is_old ? "flags" : "options"].items()) {
      const Value value = option["default"];
      if (value.is_set() && !value.is_string())
        return unusable(source, value.offset(), "a default must be text, so it needs quotes");
      if (names_command(entry["command"].text(), command))
        defaults.values.emplace_back(option["name"].text(), value.text());
    }
  }
  return defaults;
}

Result<> check_plugin(const Source& source, Value root, const std::string& plugin) {
  const Parsed<PluginPolicy> policy = PluginPolicy::read(root);
  if (!policy) return fail("{}: {}", to_string(source.locate(policy.error().offset)), policy.error().message);
  if (policy->allows(plugin)) return {};
  return fail("the credential plugin {} may not run under the credentialPluginPolicy of {}; {}", plugin,
              source.file(),
              policy->rule == PluginPolicy::Rule::deny_all
                  ? "it is DenyAll, so log in another way"
                  : "if you trust it, add it to credentialPluginAllowlist");
}

}  // namespace

Result<FlagDefaults> load_flag_defaults(const std::string& path, std::string_view command) {
  const Result<std::string> file = find_kuberc(path);
  if (!file) return pass_on(file);
  return with_preference<FlagDefaults>(
      *file, [&](const Source& source, Value root) { return flag_defaults_in(source, root, command); });
}

Result<> check_plugin_policy(const std::string& path, const std::string& plugin) {
  const Result<std::string> file = find_kuberc(path);
  if (!file) return pass_on(file);
  // The defaults for flags have drained it, and an empty kuberc would allow every plugin.
  if (std::error_code ignored; std::filesystem::is_fifo(*file, ignored))
    return fail("kuberc: cannot read credentialPluginPolicy from the pipe {}; save it as a file", *file);
  return with_preference<void>(
      *file, [&](const Source& source, Value root) { return check_plugin(source, root, plugin); });
}

}  // namespace kfast
