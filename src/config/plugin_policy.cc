#include "config/plugin_policy.h"

#include <filesystem>

#include "base/process.h"
#include "base/text.h"

namespace kfast {
namespace {

Parsed<std::string> read_allowed_command(Value entry) {
  // kubectl 1.35 calls it `name`.
  const std::string_view name = entry["name"].text();
  std::string command(entry["command"].text().empty() ? name : entry["command"].text());
  if (command.empty())
    return syntax_error(entry.offset(), "each entry of credentialPluginAllowlist needs a command");
  if (!name.empty() && name != command)
    return syntax_error(entry.offset(), "this entry's name and command differ");
  if (command.ends_with('/') || std::filesystem::path(command).lexically_normal().string() != command)
    return syntax_error(entry.offset(), "a path in credentialPluginAllowlist must have no ., .. or spare /");
  return command;
}

std::string program_file(const std::string& command) {
  return contains(command, "/") ? command : find_on_path(command).value_or(command);
}

}  // namespace

Parsed<PluginPolicy> PluginPolicy::read(Value preference) {
  const Value word = preference["credentialPluginPolicy"];
  const Value list = preference["credentialPluginAllowlist"];
  if (word.is_set() &&
      !(word.is_string() && is_one_of(word.text(), {"", "AllowAll", "DenyAll", "Allowlist"})))
    return syntax_error(word.offset(), "credentialPluginPolicy must be AllowAll, DenyAll or Allowlist");
  if (word.text() != "Allowlist") {
    if (list.is_set())
      return syntax_error(list.offset(), "credentialPluginAllowlist needs credentialPluginPolicy: Allowlist");
    return PluginPolicy{word.text() == "DenyAll" ? Rule::deny_all : Rule::allow_all};
  }
  if (list.items().empty())
    return syntax_error(word.offset(), "Allowlist needs a credentialPluginAllowlist with at least one entry");
  PluginPolicy policy{Rule::allowlist};
  for (const Value entry : list.items()) {
    Parsed<std::string> command = read_allowed_command(entry);
    if (!command) return pass_on(command);
    policy.allowlist.push_back(std::move(*command));
  }
  return policy;
}

bool PluginPolicy::allows(const std::string& command) const {
  if (rule != Rule::allowlist) return rule == Rule::allow_all;
  return std::ranges::count(allowlist, program_file(command), program_file) > 0;
}

}  // namespace kfast
