#include "config/kuberc.h"

#include <unistd.h>

#include "base/files.h"
#include "base/source.h"
#include "base/text.h"
#include "value/json_writer.h"
#include "value/yaml_reader.h"

namespace kfast {

Result<FlagDefaults> load_flag_defaults(std::string path, std::string_view command) {
  if (environment("KUBERC") == "off" || to_lower(environment("KUBECTL_KUBERC")) == "false")
    return FlagDefaults();
  if (path.empty()) path = environment("KUBERC");
  if (path.empty()) {
    path = environment("HOME") + "/.kube/kuberc";
    if (access(path.c_str(), F_OK) != 0) return FlagDefaults();
  }
  Result<std::string> text = read_file(path);
  if (!text) return fail("kuberc: {}; check --kuberc and KUBERC", text.error().message);
  const Source source({path, 1, 1}, std::move(*text));
  Arena arena;
  TreeBuilder builder(arena);
  const Parsed<Value> root = read_yaml(source.text(), 0, builder);
  if (!root)
    return fail("{}: {}; correct it, or set KUBERC=off", to_string(source.locate(root.error().offset)),
                root.error().message);

  const bool is_alpha = (*root)["apiVersion"].text().ends_with("/v1alpha1");
  FlagDefaults defaults{path};
  for (const Value entry : (*root)[is_alpha ? "overrides" : "defaults"].items()) {
    if (entry["command"].text() != command) continue;
    for (const Value option : entry[is_alpha ? "flags" : "options"].items()) {
      const Value value = option["default"];
      defaults.values.emplace_back(option["name"].text(), value.is_string() || !value.is_set()
                                                              ? std::string(value.text())
                                                              : to_json(value));
    }
  }
  return defaults;
}

}  // namespace kfast
