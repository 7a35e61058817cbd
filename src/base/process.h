#pragma once

#include <string>
#include <vector>

#include "base/result.h"

namespace kfast {

/// A child process. No shell is involved, and its stderr is ours.
struct Command {
  std::vector<std::string> arguments;    ///< The first is the program, looked up on PATH.
  std::vector<std::string> environment;  ///< `NAME=value`, laid over our own.
  bool shares_stdin = false;
  bool shares_stdout = false;  ///< Else it is captured.
};

struct Finished {
  int exit_status = 0;  ///< 128 and the signal's number if one ended it.
  std::string output;
};

/// Fails if the program cannot be started, or writes more than 1 GiB.
Result<Finished> run_command(const Command& command);

bool is_on_path(const std::string& program);

}  // namespace kfast
