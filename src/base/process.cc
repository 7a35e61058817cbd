#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <functional>
#include <thread>

#include "base/files.h"
#include "base/text.h"
#include "base/time.h"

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

constexpr std::size_t kLargestOutput = 1 << 30;
constexpr std::chrono::milliseconds kStopCheckInterval{50};

// The child's own children may keep the pipe open, so its death would not end a plain read.
bool read_output(File pipe, std::string& output, const std::function<bool()>& is_overdue) {
  pollfd readable{pipe.descriptor(), POLLIN, 0};
  while (output.size() <= kLargestOutput) {
    if (is_overdue()) return false;
    if (poll(&readable, 1, static_cast<int>(kStopCheckInterval.count())) <= 0) continue;
    if (read_some(pipe.descriptor(), output, 1 << 16).value_or(0) == 0) break;
  }
  return true;
}

// The child's status, or nothing if it is overdue.
std::optional<int> wait_for_exit(pid_t child, const std::function<bool()>& is_overdue) {
  int status = 0;
  Clock::duration pause = std::chrono::microseconds(50);
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (is_overdue()) return std::nullopt;
    std::this_thread::sleep_for(pause);
    pause = std::min<Clock::duration>(2 * pause, kStopCheckInterval);
  }
  return status;
}

// SIGTERM first, so that a prompt can put the terminal back in order.
int end_child(pid_t child) {
  kill(child, SIGTERM);
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  if (const auto status = wait_for_exit(child, [&] { return Clock::now() > deadline; })) return *status;
  kill(child, SIGKILL);
  return wait_for_exit(child, [] { return false; }).value_or(0);
}

}  // namespace

Result<Finished> run_command(const Command& command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return fail("cannot create a pipe: {}", system_error_text());
  File reading(ends[0]);
  const auto child = spawn(command, File(ends[1]));
  if (!child) return pass_on(child);

  Clock::time_point deadline = Clock::time_point::max();
  const auto is_overdue = [&] {
    if (command.stop.stop_requested()) deadline = std::min(deadline, Clock::now() + command.grace);
    return Clock::now() >= deadline;
  };
  Finished finished;
  const bool is_drained = read_output(std::move(reading), finished.output, is_overdue);
  const std::optional<int> own_status = is_drained ? wait_for_exit(*child, is_overdue) : std::nullopt;
  finished.was_stopped = !own_status;
  const int status = own_status ? *own_status : end_child(*child);
  if (finished.output.size() > kLargestOutput) return fail("{} wrote more than 1 GiB", command.arguments[0]);
  finished.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return finished;
}

std::optional<std::string> find_on_path(const std::string& program) {
  const std::string path = environment("PATH");
  for (const std::string_view folder : split(path, ':')) {
    const std::filesystem::path file = std::filesystem::path(folder) / program;
    std::error_code ignored;
    if (access(file.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(file, ignored))
      return file.lexically_normal().string();
  }
  return std::nullopt;
}

}  // namespace kfast
