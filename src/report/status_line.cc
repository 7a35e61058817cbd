#include "report/status_line.h"

#include "base/files.h"
#include "base/text.h"
#include "base/utf8.h"
#include "report/outcome_printer.h"

namespace kfast {

namespace {

using namespace std::chrono_literals;

std::string fitted(std::string text, std::size_t width) {
  if (text.size() < width) return text;
  std::size_t end = std::max<std::size_t>(width, 4) - 4;
  while (end > 0 && is_continuation_byte(text[end])) --end;
  return text.replace(end, std::string::npos, "...");
}

}  // namespace

void StatusLine::show(const Progress& progress) {
  // A wait may see no further event for minutes, so it is always drawn.
  const bool is_waiting = !progress.awaited.empty();
  const bool can_redraw = output_.is_terminal() && environment("TERM") != "dumb";
  if (!is_waiting &&
      (!can_redraw || Clock::now() < started_ + 500ms || (is_shown_ && Clock::now() < drawn_ + 100ms)))
    return;
  std::string text = fmt::format("{} of {} done", progress.done, progress.total);
  if (is_waiting) text += "; waiting for " + join(progress.awaited, ", ");
  if (!can_redraw) return log(text);
  // A line that wraps could not be erased.
  output_.write("\r\x1b[K" + fitted(printable(text), output_.width()));
  output_.flush();
  is_shown_ = true;
  drawn_ = Clock::now();
}

// CI systems end a job that stays silent, and nobody reads a line for each of a thousand changes.
void StatusLine::log(const std::string& text) {
  if (Clock::now() < std::max(drawn_ + (text == logged_ ? 25s : 1s), started_ + 500ms)) return;
  output_.write(fmt::format("{} s: {}\n", (Clock::now() - started_) / 1s, printable(text)));
  output_.flush();
  logged_ = text;
  drawn_ = Clock::now();
}

void StatusLine::clear() {
  if (!std::exchange(is_shown_, false)) return;
  output_.write("\r\x1b[K");
  output_.flush();
}

void StatusLine::summarise(bool is_dry_run, bool has_succeeded) {
  clear();
  if (!output_.is_terminal() || counts_.empty()) return;
  std::vector<std::string> parts;
  for (const auto& [action, count] : counts_) {
    parts.push_back(output_.paint(action == Outcome::Action::failed ? Colour::red : Colour::bold,
                                  fmt::format("{} {}", count, to_string(action))));
  }
  if (!has_succeeded && !counts_.contains(Outcome::Action::failed))
    parts.push_back(output_.paint(Colour::red, "but the run failed"));
  output_.write(fmt::format("{} in {:.1f} s{}\n", join(parts, ", "),
                            std::chrono::duration<double>(Clock::now() - started_).count(),
                            is_dry_run ? " (dry run)" : ""));
}

}  // namespace kfast
