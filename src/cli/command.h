#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "report/output.h"

namespace kfast::cli {

/// The one definition of a flag, from which come parsing, help, the man page and completion.
struct Flag {
  /// A flag of kubectl or kubeconform that kfast lacks. Using it is an error, with `help` as the advice.
  struct Lacking {};

  std::string_view name;
  char letter = 0;
  std::variant<bool*, int*, std::string*, std::vector<std::string>*, Lacking> target;
  /// What stands for the value in help: `FILE`, `DIR`, `N`, or the choices, as in `none|client|server`.
  std::string_view value;
  std::string_view help;
  /// The value if the flag stands alone. Such a flag takes another value only after `=`.
  std::string_view bare_value;
  bool splits_at_commas = false;
  bool is_for_cluster = false;  ///< Every command that talks to a cluster has it.

  [[nodiscard]] bool is_lacking() const { return std::holds_alternative<Lacking>(target); }
  [[nodiscard]] bool takes_next_word() const {
    return !std::holds_alternative<bool*>(target) && bare_value.empty() && !value.empty();
  }
};

struct Usage {
  std::string_view name;  ///< One word or two, as in `schemas export`.
  std::string_view summary;
  std::string_view examples;
  std::vector<Flag> flags;
  std::vector<std::string>* arguments = nullptr;  ///< Null if it takes none.
  std::string_view arguments_name;
  int error_status = 1;  ///< The exit status if it cannot run.
  std::string_view instead_of_arguments = "name files with -f";
};

struct Console {
  Output out{1};
  Output err{2};
};

class Command {
 public:
  virtual ~Command() = default;

  /// The flags point into this command.
  virtual Usage usage() = 0;
  /// The exit status, or an error for the caller to print.
  virtual Result<int> run(Console& console) = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

Commands all_commands();
std::vector<Usage> usages_of(const Commands& commands);

std::unique_ptr<Command> apply_command();
std::unique_ptr<Command> view_last_applied_command();
std::unique_ptr<Command> set_last_applied_command();
std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> plan_command();
std::unique_ptr<Command> deploy_command();
std::unique_ptr<Command> delete_command();
std::unique_ptr<Command> validate_command();
std::unique_ptr<Command> export_schemas_command();
std::unique_ptr<Command> completion_command();
std::unique_ptr<Command> version_command();
std::unique_ptr<Command> node_check_command();
std::unique_ptr<Command> kustomize_command();

}  // namespace kfast::cli
