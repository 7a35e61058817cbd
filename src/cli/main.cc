#include <fcntl.h>
#include <malloc.h>

#include <csignal>

#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/out_of_memory.h"
#include "cli/verbs.h"
#include "report/finding_text.h"

namespace kfast::cli {
namespace {

// A closed stdout would give its number to the next file or socket, which would then get our output.
// Opened for reading, it makes every write fail, as it should.
void occupy_standard_descriptors() {
  for (int descriptor = 0; descriptor <= 2; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

Result<int> dispatch(std::vector<std::string> arguments, Console& console, int& error_status) {
  if (!arguments.empty() && arguments[0] == "help") arguments[0] = "--help";
  if (!arguments.empty() && arguments[0] == "--version") arguments[0] = "version";
  const Commands commands = all_commands();
  const std::vector<Usage> usages = usages_of(commands);
  const auto verb = take_verb(arguments, usages);
  if (!verb) return pass_on(verb);
  if (!*verb) {
    const bool wants_help = arguments.empty() || arguments[0] == "--help" || arguments[0] == "-h";
    if (!wants_help) return fail("there is no command, such as apply; see kfast --help");
    console.out.write(overview(usages, console.out.width()));
    return 0;
  }
  const Usage& usage = usages[**verb];
  error_status = usage.error_status;
  exit_when_out_of_memory(error_status);
  const auto warn = [&](const std::string& text) {
    print_finding(console.err, {.severity = Severity::warning, .message = text});
    console.err.flush();
  };
  const Result<bool> parsed = parse_arguments(arguments, usage, warn);
  if (!parsed) return pass_on(parsed);
  if (*parsed) return commands[**verb]->run(console);
  console.out.write(help_for(usage, usages, console.out.width()));
  return 0;
}

int run_program(std::vector<std::string> arguments) {
  occupy_standard_descriptors();
  // A reader that goes away, or a file that may grow no more, is an error to report and not a death.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Freed memory is kept for the next answer. Giving it back and faulting it in again costs more than
  // parsing.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  Console console;
  int error_status = 1;
  Result<int> status = dispatch(std::move(arguments), console, error_status);
  if (const Result<> written = console.out.finish(); !written && status) status = pass_on(written);
  if (!status) print_finding(console.err, {.message = status.error().message});
  return status.value_or(error_status);
}

}  // namespace
}  // namespace kfast::cli

int main(int count, char** arguments) { return kfast::cli::run_program({arguments + 1, arguments + count}); }
