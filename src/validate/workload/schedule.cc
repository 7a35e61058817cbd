#include "validate/workload/schedule.h"

#include <fmt/core.h>

#include <array>

#include "base/pieces.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/time.h"
#include "base/utf8.h"

namespace kfast::rules::workload {
namespace {

struct TimeUnit {
  std::string_view name;
  std::int64_t lowest;
  std::int64_t highest;
  std::string_view words = {};  ///< Three letters for each value, from the lowest.
};

constexpr std::array<TimeUnit, 5> kTimeUnits = {{
    {"minute", 0, 59},
    {"hour", 0, 23},
    {"day of the month", 1, 31},
    {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {"day of the week", 0, 6, "sunmontuewedthufrisat"},
}};

std::optional<std::int64_t> time_value(std::string_view text, const TimeUnit& unit) {
  for (std::size_t i = 0; text.size() == 3 && i < unit.words.size(); i += 3) {
    if (to_lower(text) == unit.words.substr(i, 3)) return unit.lowest + static_cast<std::int64_t>(i / 3);
  }
  return parse_integer(text);
}

// `*`, `5` or `1-5`, with a step such as `/2` or without.
bool is_time_range(std::string_view text, const TimeUnit& unit) {
  const auto [range, step] = cut(text, '/');
  if (contains(text, "/") && parse_integer(step) <= 0) return false;
  const auto [from, to] = cut(range, '-');
  if (from == "*" || from == "?") return true;
  const std::optional<std::int64_t> first = time_value(from, unit);
  const std::optional<std::int64_t> last = contains(range, "-") ? time_value(to, unit) : first;
  return first >= unit.lowest && last >= first && last <= unit.highest && !contains(to, "-");
}

std::string descriptor_fault(std::string_view text) {
  constexpr std::string_view kEvery = "@every ";
  if (text.starts_with(kEvery)) {
    return parse_duration(text.substr(kEvery.size())) ? "" : "needs a duration such as 1h30m after @every";
  }
  if (is_one_of(text, {"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"}))
    return {};
  return "is not one of @yearly, @annually, @monthly, @weekly, @daily, @midnight, @hourly, @every DURATION";
}

// The size of the white space that starts the text.
std::size_t leading_space(std::string_view text) {
  const CodePoint first = decode_utf8(text);
  return is_unicode_space(first.code) ? first.size : 0;
}

// Empty at the end of the text.
std::string_view take_word(std::string_view& text) {
  while (!text.empty() && leading_space(text) != 0) text.remove_prefix(leading_space(text));
  std::size_t size = 0;
  while (size < text.size() && leading_space(text.substr(size)) == 0) ++size;
  return take_first(text, size);
}

}  // namespace

std::string schedule_fault(std::string_view schedule) {
  if (schedule.starts_with('@')) return descriptor_fault(schedule);
  std::array<std::string_view, kTimeUnits.size()> words;
  for (std::string_view& word : words) word = take_word(schedule);
  if (words.back().empty() || !take_word(schedule).empty()) {
    return "needs five fields: minute, hour, day of the month, month and day of the week";
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    const TimeUnit& unit = kTimeUnits[i];
    for (const std::string_view range : Pieces(words[i], ',')) {
      if (range.empty() || is_time_range(range, unit)) continue;
      return fmt::format(
          "the {} \"{}\" must be *, a value from {} to {} or a rising range, with an optional /STEP",
          unit.name, shortened(range, 40), unit.lowest, unit.highest);
    }
  }
  return {};
}

}  // namespace kfast::rules::workload
