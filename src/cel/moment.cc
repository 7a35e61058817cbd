#include "cel/moment.h"

#include "base/files.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/time.h"

namespace kfast::cel {
namespace {

std::int64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return static_cast<std::int64_t>(number);
}

// One of the two data blocks of a zone file (RFC 8536).
struct ZoneBlock {
  std::string_view times, type_of_time, types, rest;

  static std::optional<ZoneBlock> read(std::string_view file, std::size_t time_size) {
    constexpr std::size_t kHeader = 44;
    if (file.size() < kHeader || !file.starts_with("TZif")) return std::nullopt;
    const auto count = [&](std::size_t i) {
      return static_cast<std::size_t>(big_endian(file.substr(20 + 4 * i, 4)));
    };
    const std::size_t changes = count(3);
    const std::size_t types_at = kHeader + changes * (time_size + 1);
    const std::size_t end =
        types_at + count(4) * 6 + count(5) + count(2) * (time_size + 4) + count(1) + count(0);
    if (end > file.size()) return std::nullopt;
    return ZoneBlock{file.substr(kHeader, changes * time_size), file.substr(types_at - changes, changes),
                     file.substr(types_at, count(4) * 6), file.substr(end)};
  }
};

// 0 for a word that is no unit.
std::uint64_t nanos_in_unit(const std::string& word) {
  constexpr std::uint64_t kNanosInSecond = 1'000'000'000;
  if (word == "ns" || word.starts_with("nano")) return 1;
  if (is_one_of(word, {"us", "µs"}) || word.starts_with("micro")) return 1'000;
  if (word == "ms" || word.starts_with("milli")) return 1'000'000;
  if (word == "s" || word.starts_with("sec")) return kNanosInSecond;
  if (word == "m" || word.starts_with("min")) return 60 * kNanosInSecond;
  if (is_one_of(word, {"h", "hr"}) || word.starts_with("hour")) return 3600 * kNanosInSecond;
  if (word == "d" || word.starts_with("day")) return 86'400 * kNanosInSecond;
  return is_one_of(word, {"w", "wk"}) || word.starts_with("week") ? 604'800 * kNanosInSecond : 0;
}

}  // namespace

std::optional<Moment> Moment::parse(std::string_view rfc3339) {
  const auto time = parse_timestamp(rfc3339);
  if (!time) return std::nullopt;
  Moment moment{time->seconds.time_since_epoch().count(), static_cast<std::int32_t>(time->fraction.count())};
  // The same clock reading in UTC lies ahead by the zone's offset.
  if (const auto reading = parse_timestamp(std::string(rfc3339.substr(0, 19)) + "Z")) {
    moment.zone = static_cast<std::int32_t>((reading->seconds - time->seconds).count());
  }
  return moment;
}

std::string Moment::to_string() const {
  const CivilTime time = CivilTime::at(seconds + zone);
  std::string text = fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", time.year, time.month, time.day,
                                 time.hour, time.minute, time.second);
  if (nanos != 0) {
    text += fmt::format(".{:09}", nanos);
    text.erase(text.find_last_not_of('0') + 1);
  }
  if (zone == 0) return text + "Z";
  return text +
         fmt::format("{}{:02}:{:02}", zone < 0 ? '-' : '+', std::abs(zone) / 3600, std::abs(zone) / 60 % 60);
}

CivilTime CivilTime::at(std::int64_t seconds) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds time{chrono::seconds(seconds)};
  const chrono::sys_days midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  const auto of_day = static_cast<int>((time - midnight).count());
  return {static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())),
          static_cast<int>(chrono::weekday(midnight).c_encoding()),
          static_cast<int>((midnight - chrono::sys_days(date.year() / 1 / 1)).count()),
          of_day / 3600,
          of_day / 60 % 60,
          of_day % 60};
}

std::optional<std::int64_t> parse_duration_field(std::string_view text) {
  if (const auto plain = parse_duration(text)) return plain->count();
  // Each whole number before a unit counts, and all else is passed over: `-1.5d` is five days.
  std::optional<std::uint64_t> total;
  while (!text.empty()) {
    take_while(text, [](char c) { return !is_digit(c); });
    const std::optional<std::int64_t> count = parse_integer(take_while(text, is_digit));
    take_while(text, is_space);
    const std::uint64_t unit = nanos_in_unit(to_lower(take_while(text, [](char c) {
      return is_letter(c) || contains("µ", {&c, 1});
    })));
    if (count && unit != 0) total = total.value_or(0) + static_cast<std::uint64_t>(*count) * unit;
  }
  return total;
}

std::optional<std::int32_t> zone_offset(std::string_view name, std::int64_t seconds) {
  if (name.empty() || name == "UTC") return 0;
  // Without dots, a name cannot leave the folder. Lower-case names there are this machine's settings.
  const auto is_allowed = [](char c) { return is_alphanumeric(c) || contains("/_+-", {&c, 1}); };
  if (!is_upper(name[0]) || !std::ranges::all_of(name, is_allowed)) return std::nullopt;
  const Result<std::string> file = read_file("/usr/share/zoneinfo/" + std::string(name));
  const auto narrow = file ? ZoneBlock::read(*file, 4) : std::nullopt;
  const auto block = narrow ? ZoneBlock::read(narrow->rest, 8) : std::nullopt;
  if (!block) return std::nullopt;
  const std::size_t changes = block->type_of_time.size();
  std::size_t past = 0;
  while (past < changes && big_endian(block->times.substr(past * 8, 8)) <= seconds) ++past;
  // After the last listed change, a rule for summer time may take over.
  if (past == changes && contains(block->rest, ",")) return std::nullopt;
  const std::size_t type = past == 0 ? 0 : static_cast<unsigned char>(block->type_of_time[past - 1]);
  if (type * 6 >= block->types.size()) return std::nullopt;
  return static_cast<std::int32_t>(big_endian(block->types.substr(type * 6, 4)));
}

}  // namespace kfast::cel
