#include "base/text.h"
#include "base/time.h"
#include "cel/library.h"
#include "cel/moment.h"

namespace kfast::cel {
namespace {

__extension__ using WideNanos = __int128;
constexpr std::int64_t kSecond = 1'000'000'000;

Datum time_out_of_range() { return Datum::error("the time is out of range"); }

Datum timestamp_of(const Call& call, const Moment& moment) {
  return moment.is_in_range() ? call.workspace.box(Kind::timestamp, moment) : time_out_of_range();
}

WideNanos nanos_since_1970(const Datum& timestamp) {
  const auto moment = timestamp.unbox<Moment>();
  return WideNanos{moment.seconds} * kSecond + moment.nanos;
}

Datum moved(const Call& call, const Datum& timestamp, WideNanos by) {
  const WideNanos nanos = nanos_since_1970(timestamp) + by;
  const WideNanos fraction = (nanos % kSecond + kSecond) % kSecond;
  return timestamp_of(call, {static_cast<std::int64_t>((nanos - fraction) / kSecond),
                             static_cast<std::int32_t>(fraction), timestamp.unbox<Moment>().zone});
}

Datum time_between(const Call& call) {
  const WideNanos nanos = nanos_since_1970(call[0]) - nanos_since_1970(call[1]);
  if (nanos < INT64_MIN || nanos > INT64_MAX) return time_out_of_range();
  return Datum::of_duration(static_cast<std::int64_t>(nanos));
}

Datum timestamp_from_text(const Call& call) {
  std::string text(call.text(0));
  // The server's parser takes an hour of one digit.
  if (text.size() > 12 && text[12] == ':') text.insert(11, "0");
  const std::optional<Moment> moment = Moment::parse(text);
  return moment ? timestamp_of(call, *moment)
                : not_a(call, call.text(0), "a time such as 2030-01-02T03:04:05Z");
}

Datum duration_from_text(const Call& call) {
  const auto duration = parse_duration(call.text(0));
  return duration ? Datum::of_duration(duration->count())
                  : not_a(call, call.text(0), "a duration such as 1h30m");
}

// Seconds east of UTC, for a zone written as a name or like -02:30.
Datum offset_in_zone(const Call& call, std::int64_t seconds) {
  const std::string_view zone = call.text(1);
  if (!contains(zone, ":")) {
    constexpr std::uint64_t kCostOfReadingAFile = 500;
    call.workspace.spend(kCostOfReadingAFile);
    const auto offset = zone_offset(zone, seconds);
    return offset ? Datum::of_integer(*offset) : Datum::unchecked("this machine does not know the time zone");
  }
  const auto hours = parse_integer(cut(zone, ':').first);
  const auto minutes = parse_integer(cut(zone, ':').second);
  if (!hours || !minutes) return not_a(call, zone, "a time zone");
  if (*hours < -23 || *hours > 23 || *minutes < 0 || *minutes > 59)
    return Datum::unchecked("the time zone is unusual");
  return Datum::of_integer(*hours * 3600 + (zone[0] == '-' ? -*minutes : *minutes) * 60);
}

template <int CivilTime::*kPart, int kShift = 0>
Datum part_of_time(const Call& call) {
  const std::int64_t seconds = call[0].unbox<Moment>().seconds;
  const Datum offset = call.arguments.size() > 1 ? offset_in_zone(call, seconds) : Datum::of_integer(0);
  if (offset.failed()) return offset;
  return Datum::of_integer(CivilTime::at(seconds + offset.integer()).*kPart + kShift);
}

template <std::int64_t kUnit>
Datum duration_in(const Call& call) {
  return Datum::of_integer(call.integer(0) / kUnit);
}

}  // namespace

void add_time_functions(Library& library) {
  library.add("timestamp", "(string) timestamp", timestamp_from_text);
  library.add("timestamp", "(int) timestamp",
              [](const Call& call) { return timestamp_of(call, {call.integer(0)}); });
  library.add("duration", "(string) duration", duration_from_text);
  // The server declares this one, but cannot run it.
  library.add("duration", "(int) duration",
              [](const Call&) { return Datum::error("an int is not a duration"); });
  library.add("+", "(timestamp, duration) timestamp",
              [](const Call& call) { return moved(call, call[0], call.integer(1)); });
  library.add("+", "(duration, timestamp) timestamp",
              [](const Call& call) { return moved(call, call[1], call.integer(0)); });
  library.add("-", "(timestamp, duration) timestamp",
              [](const Call& call) { return moved(call, call[0], -WideNanos{call.integer(1)}); });
  library.add("-", "(timestamp, timestamp) duration", time_between);
  for (const std::string_view signature : {"timestamp.() int", "timestamp.(string) int"}) {
    library.add("getFullYear", signature, part_of_time<&CivilTime::year>);
    library.add("getMonth", signature, part_of_time<&CivilTime::month, -1>);
    library.add("getDate", signature, part_of_time<&CivilTime::day>);
    library.add("getDayOfMonth", signature, part_of_time<&CivilTime::day, -1>);
    library.add("getDayOfWeek", signature, part_of_time<&CivilTime::weekday>);
    library.add("getDayOfYear", signature, part_of_time<&CivilTime::day_of_year>);
    library.add("getHours", signature, part_of_time<&CivilTime::hour>);
    library.add("getMinutes", signature, part_of_time<&CivilTime::minute>);
    library.add("getSeconds", signature, part_of_time<&CivilTime::second>);
    library.add("getMilliseconds", signature, [](const Call& call) {
      return Datum::of_integer(call[0].unbox<Moment>().nanos / 1'000'000);
    });
  }
  library.add("getHours", "duration.() int", duration_in<3600 * kSecond>);
  library.add("getMinutes", "duration.() int", duration_in<60 * kSecond>);
  library.add("getSeconds", "duration.() int", duration_in<kSecond>);
  library.add("getMilliseconds", "duration.() int", duration_in<kSecond / 1000>);
}

}  // namespace kfast::cel
