#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/result.h"

namespace kfast {

/// A child process. No shell is involved, and its stderr is ours.
struct Command {
  std::vector<std::string> arguments;    ///< The first is the program, looked up on PATH.
  std::vector<std::string> environment;  ///< `NAME=value`, laid over our own.
  bool shares_stdin = false;
  bool shares_stdout = false;         ///< Else it is captured.
  std::stop_token stop;               ///< Ends the child: with SIGTERM, and a second later with SIGKILL.
  std::chrono::milliseconds grace{};  ///< How long after `stop` the child may still finish.
};

struct Finished {
  int exit_status = 0;  ///< 128 and the signal's number if one ended it.
  std::string output;
  bool was_stopped = false;  ///< By `Command::stop`, so the output is not whole.
};

/// Fails if the program cannot be started, or writes more than 1 GiB.
Result<Finished> run_command(const Command& command);

/// The file that a program's bare name stands for.
std::optional<std::string> find_on_path(const std::string& program);
inline bool is_on_path(const std::string& program) { return find_on_path(program).has_value(); }

}  // namespace kfast
