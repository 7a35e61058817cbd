#include "cli/out_of_memory.h"

#include <unistd.h>

#include <cstdlib>
#include <exception>
#include <new>
#include <string_view>
#include <system_error>

namespace kfast::cli {
namespace {

// A handler takes no argument, so there is one for each status.
template <int status>
[[noreturn]] void exit_for_memory() {
  constexpr std::string_view kLine = "error: out of memory; give kfast more, or split the input\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kLine.data(), kLine.size());
  _exit(status);
}

template <int status>
[[noreturn]] void on_uncaught() {
  try {
    if (std::current_exception()) std::rethrow_exception(std::current_exception());
  } catch (const std::bad_alloc&) {
    exit_for_memory<status>();
  } catch (const std::system_error& error) {
    // There was no room for a thread's stack.
    if (error.code() == std::errc::resource_unavailable_try_again) exit_for_memory<status>();
  } catch (...) {
    std::abort();
  }
  std::abort();
}

}  // namespace

void exit_when_out_of_memory(int status) {
  std::set_new_handler(status == 1 ? exit_for_memory<1> : exit_for_memory<2>);
  std::set_terminate(status == 1 ? on_uncaught<1> : on_uncaught<2>);
}

}  // namespace kfast::cli
