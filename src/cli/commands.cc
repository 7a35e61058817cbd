#include "cli/command.h"

namespace kfast::cli {

Commands all_commands() {
  Commands commands;
  for (const auto make :
       {apply_command, plan_command, deploy_command, diff_command, delete_command, validate_command,
        node_check_command, kustomize_command, export_schemas_command, view_last_applied_command,
        set_last_applied_command, completion_command, version_command}) {
    commands.push_back(make());
  }
  return commands;
}

std::vector<Usage> usages_of(const Commands& commands) {
  std::vector<Usage> usages;
  for (const auto& command : commands) usages.push_back(command->usage());
  return usages;
}

}  // namespace kfast::cli
