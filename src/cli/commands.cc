#include "cli/command.h"

namespace kfast::cli {

Commands all_commands() {
  Commands commands;
  commands.push_back(validate_command());
  commands.push_back(node_check_command());
  return commands;
}

}  // namespace kfast::cli
