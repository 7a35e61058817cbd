#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/files.h"
#include "base/text.h"

namespace kfast {
namespace {

std::vector<std::string> child_environment(const std::vector<std::string>& additions) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  for (const std::string& addition : additions) {
    std::erase_if(variables,
                  [&](const auto& old) { return cut(old, '=').first == cut(addition, '=').first; });
    variables.push_back(addition);
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

Result<pid_t> spawn(Command command, const File& output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (!command.shares_stdout) posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  if (!command.shares_stdin)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // We ignore SIGPIPE and may block others; the child must not inherit that.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> variables = child_environment(command.environment);
  pid_t child = 0;
  errno = posix_spawnp(&child, command.arguments[0].c_str(), &actions, &attributes,
                       null_terminated(command.arguments).data(), null_terminated(variables).data());
  const std::string cause = errno == 0 ? "" : system_error_text();
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (!cause.empty()) return fail("cannot run {}: {}", command.arguments[0], cause);
  return child;
}

}  // namespace

Result<Finished> run_command(const Command& command) {
  constexpr std::size_t kLargestOutput = 1 << 30;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return fail("cannot create a pipe: {}", system_error_text());
  File reading(ends[0]);
  const auto child = spawn(command, File(ends[1]));
  if (!child) return pass_on(child);

  Finished finished;
  while (finished.output.size() <= kLargestOutput &&
         read_some(reading.descriptor(), finished.output, 1 << 16).value_or(0) > 0) {
  }
  reading = File();
  int status = 0;
  while (waitpid(*child, &status, 0) < 0 && errno == EINTR) {
  }
  if (finished.output.size() > kLargestOutput) return fail("{} wrote more than 1 GiB", command.arguments[0]);
  finished.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return finished;
}

bool is_on_path(const std::string& program) {
  const std::string path = environment("PATH");
  return std::ranges::any_of(split(path, ':'), [&](std::string_view folder) {
    return access(fmt::format("{}/{}", folder, program).c_str(), X_OK) == 0;
  });
}

}  // namespace kfast
