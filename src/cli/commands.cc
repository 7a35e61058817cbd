#include "cli/command.h"

namespace kfast::cli {

Commands all_commands() {
  Commands commands;
  commands.push_back(validate_command());
  return commands;
}

}  // namespace kfast::cli
