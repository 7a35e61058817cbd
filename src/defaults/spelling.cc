#include "defaults/spelling.h"

#include <fmt/format.h>

#include "base/encoding.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/time.h"
#include "value/json_writer.h"
#include "value/quantities.h"

namespace kfast::defaults {
namespace {

constexpr Quantity::Nanos kNanosInOne = 1'000'000'000;
constexpr Quantity::Nanos kNanosInThousandth = 1'000'000;

template <class... Arguments>
Value formatted(Arena& arena, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fmt::memory_buffer text;
  fmt::format_to(fmt::appender(text), format, std::forward<Arguments>(arguments)...);
  return Value::of_string(arena.copy(std::string_view(text.data(), text.size())));
}

// With the largest suffix that leaves a whole number.
Value spelled_nanos(Arena& arena, Quantity::Nanos number, Quantity::Notation notation) {
  if (number == 0) return Value::of_string("0");
  std::size_t steps = 0;
  if (notation == Quantity::Notation::binary && number % (1024 * kNanosInOne) == 0) {
    for (number /= 1024 * kNanosInOne; number % 1024 == 0; number /= 1024) ++steps;
    return formatted(arena, "{}{}i", number, "KMGTPE"[steps]);
  }
  const bool is_plain = notation == Quantity::Notation::binary && number % kNanosInOne == 0 &&
                        (number > 1024 * kNanosInOne || number < -1024 * kNanosInOne);
  constexpr std::string_view kSuffixes = "num kMGTPE";
  const std::size_t most_steps = is_plain                                   ? 3
                                 : notation == Quantity::Notation::exponent ? SIZE_MAX
                                                                            : kSuffixes.size() - 1;
  for (; number % 1000 == 0 && steps < most_steps; number /= 1000) ++steps;
  if (steps == 3) return formatted(arena, "{}", number);
  if (notation == Quantity::Notation::exponent)
    return formatted(arena, "{}e{}", number, 3 * static_cast<int>(steps) - 9);
  return formatted(arena, "{}{}", number, kSuffixes[steps]);
}

// The server keeps the text of a short quantity that looks canonical to a quick test, as `1.250` and `+1` do.
bool keeps_its_text(std::string_view text, Quantity::Notation notation) {
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  while (text.starts_with('0')) text.remove_prefix(1);
  const std::string_view whole = take_while(text, is_digit);
  const std::string_view fraction = take_prefix(text, ".") ? take_while(text, is_digit) : "";
  if (whole.empty() || whole.size() + fraction.size() > 18) return false;
  if (notation == Quantity::Notation::binary) {
    const std::size_t steps = std::string_view("KMGTPE").find(text[0]) + 1;
    return fraction.empty() && whole.size() + 3 * steps <= 14 && parse_integer(whole).value_or(0) % 8 != 0;
  }
  std::int64_t scale = -static_cast<std::int64_t>(fraction.size());
  if (notation == Quantity::Notation::exponent) {
    scale += static_cast<std::int32_t>(parse_integer(text.substr(1)).value_or(0));
  } else if (const std::size_t step = std::string_view("num kMGTPE").find(text); !text.empty()) {
    scale += 3 * static_cast<std::int64_t>(step) - 9;
  }
  const auto final_zeros = [](std::string_view digits) {
    return digits.size() - (digits.find_last_not_of('0') + 1);
  };
  const std::size_t zeros =
      final_zeros(fraction) + (final_zeros(fraction) == fraction.size() ? final_zeros(whole) : 0);
  return scale >= -9 && scale % 3 == 0 && zeros < 3;
}

}  // namespace

Value spelled_quantity(Arena& arena, Quantity amount) {
  return spelled_nanos(arena, amount.nanos(), amount.notation());
}

Value spelled_quantity(Arena& arena, Value quantity, Rounding rounding) {
  const std::optional<Quantity> amount = quantity_of(quantity);
  if (!amount) return quantity;
  Quantity::Nanos nanos = amount->nanos();
  if (const Quantity::Nanos rest = rounding == Rounding::none ? 0 : nanos % kNanosInThousandth; rest != 0)
    return spelled_nanos(arena, nanos - rest + amount->sign() * kNanosInThousandth, amount->notation());
  const std::string_view text = quantity.is_string()    ? trim(quantity.text())
                                : quantity.is_integer() ? formatted(arena, "{}", quantity.integer()).text()
                                                        : arena.copy(format_real(quantity.number()));
  if (keeps_its_text(text, amount->notation())) return Value::of_string(text);
  const Value spelled = spelled_quantity(arena, *amount);
  return spelled == quantity ? quantity : spelled;
}

Value spelled_time(Arena& arena, Value time, bool has_microseconds) {
  namespace chrono = std::chrono;
  const std::optional<Timestamp> parsed = parse_timestamp(time.text());
  if (!parsed) return time;
  const chrono::sys_days day = chrono::floor<chrono::days>(parsed->seconds);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(parsed->seconds - day);
  if (parsed->seconds == chrono::sys_days(chrono::year(1) / 1 / 1) && parsed->fraction.count() == 0)
    return Value::null();
  const Value spelled =
      formatted(arena, "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
                clock.minutes().count(), clock.seconds().count(),
                has_microseconds ? fmt::format(".{:06}", parsed->fraction.count() / 1000) : "");
  return spelled == time ? time : spelled;
}

Value spelled_bytes(Arena& arena, Value base64) {
  const std::string_view text = base64.text();
  const std::size_t padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  // Before padding, the low four or two bits of the last digit stand for nothing.
  const std::string_view clean_ends = padding == 2 ? "AQgw" : "AEIMQUYcgkosw048";
  const bool has_stray_bits =
      padding > 0 && text.size() > 2 && !contains(clean_ends, text.substr(text.size() - padding - 1, 1));
  if (!has_stray_bits && !contains(text, "\n") && !contains(text, "\r")) return base64;
  const std::optional<std::string> bytes = decode_base64(text);
  return bytes ? Value::of_string(arena.copy(encode_base64(*bytes))) : base64;
}

}  // namespace kfast::defaults
