#include <array>

#include "base/encoding.h"
#include "base/text.h"
#include "base/time.h"
#include "cel/formats.h"
#include "cel/library.h"
#include "cel/pattern.h"
#include "cel/url.h"

namespace kfast::cel {
namespace {

// Starts and ends with a letter or digit, and may have `inner` characters between.
bool is_word_with(std::string_view text, std::string_view inner, std::size_t most) {
  const auto belongs = [&](char c) { return is_alphanumeric(c) || contains(inner, {&c, 1}); };
  return !text.empty() && text.size() <= most && is_alphanumeric(text.front()) &&
         is_alphanumeric(text.back()) && std::ranges::all_of(text, belongs);
}

bool is_lower_case(std::string_view text) { return std::ranges::none_of(text, is_upper); }
bool fits_label(std::string_view text) { return is_word_with(text, "-", 63) && is_lower_case(text); }
bool fits_lettered_label(std::string_view text) { return fits_label(text) && is_letter(text[0]); }
bool fits_label_value(std::string_view text) { return text.empty() || is_word_with(text, "-_.", 63); }

bool fits_subdomain(std::string_view text) {
  return is_word_with(text, "-.", 253) && is_lower_case(text) &&
         std::ranges::all_of(split(text, '.'),
                             [](std::string_view part) { return is_word_with(part, "-", 253); });
}

bool fits_qualified_name(std::string_view text) {
  const auto [prefix, name] = cut(text, '/');
  return prefix == text ? is_word_with(text, "-_.", 63)
                        : fits_subdomain(prefix) && is_word_with(name, "-_.", 63);
}

// A prefix may end in a dash. The server then overlooks the character before it too.
template <bool (*kFits)(std::string_view)>
bool fits_as_prefix(std::string_view text) {
  return text.size() > 1 && text.ends_with('-') ? kFits(std::string(text.substr(0, text.size() - 2)) + "a")
                                                : kFits(text);
}

struct NamedFormat {
  std::string_view name;
  bool (*fits)(std::string_view);
  std::string_view complaint;
};

constexpr auto kNamedFormats = std::to_array<NamedFormat>({
    {"dns1123Label", fits_label, "not a DNS label"},
    {"dns1123Subdomain", fits_subdomain, "not a DNS subdomain"},
    {"dns1035Label", fits_lettered_label, "not a DNS label that starts with a letter"},
    {"dns1123LabelPrefix", fits_as_prefix<fits_label>, "not the start of a DNS label"},
    {"dns1123SubdomainPrefix", fits_as_prefix<fits_subdomain>, "not the start of a DNS subdomain"},
    {"dns1035LabelPrefix", fits_as_prefix<fits_lettered_label>,
     "not the start of a DNS label that starts with a letter"},
    {"qualifiedName", fits_qualified_name, "not a name such as example.com/name"},
    {"labelValue", fits_label_value, "not the value of a label"},
    {"uri", fits_uri, "not a URI"},
    {"uuid", fits_uuid, "not a UUID"},
    {"byte", fits_base64, "not base64"},
    {"date", fits_date, "not a date"},
    {"datetime", fits_date_time, "not a date and time"},
});

// A format is kept as its name.
const NamedFormat* format_called(std::string_view name) {
  const auto* found = std::ranges::find(kNamedFormats, name, &NamedFormat::name);
  return found == kNamedFormats.end() ? nullptr : found;
}

Datum format_by_name(const Call& call) {
  return format_called(call.text(0)) ? call.workspace.some(Datum::of_text(Kind::format, call.text(0)))
                                     : Datum::none();
}

Datum complaints_of_format(const Call& call) {
  const NamedFormat& format = *format_called(call.text(0));
  if (format.name == "uri" && has_doubtful_host(call.text(1)))
    return Datum::unchecked("the host of a URL is unusual");
  if (format.fits(call.text(1))) return Datum::none();
  const Datum complaint = Datum::of_string(format.complaint);
  return call.workspace.some(call.workspace.list({&complaint, 1}));
}

constexpr int kFormatsSince = 32;

template <std::size_t... kIndex>
void add_format_constants(Library& library, std::index_sequence<kIndex...> /*each*/) {
  (library.add(
       "format." + std::string(kNamedFormats[kIndex].name), "() format",
       [](const Call&) { return Datum::of_text(Kind::format, kNamedFormats[kIndex].name); }, kFormatsSince),
   ...);
}

}  // namespace

bool fits_uri(std::string_view text) { return Url::parse_request(text).has_value(); }
bool fits_date(std::string_view text) {
  return parse_timestamp(std::string(text) + "T00:00:00Z").has_value();
}

bool fits_uuid(std::string_view text) {
  static const Pattern kShape("^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$");
  return kShape.is_found_in(text);
}

bool fits_base64(std::string_view text) {
  return !text.empty() && text.find_first_of("\r\n") == std::string_view::npos && decode_base64(text);
}

bool fits_date_time(std::string_view text) {
  static const Pattern kClock(R"(^([01]\d|2[0-3])(:[0-5]\d){2}(.\d+)?(z|[-+]\d\d:\d\d)$)");
  const std::string lower = to_lower(text);
  const auto [date, rest] = cut(lower, 't');
  return fits_date(date) && kClock.is_found_in(cut(rest, 't').first);
}

void add_format_functions(Library& library) {
  add_format_constants(library, std::make_index_sequence<kNamedFormats.size()>());
  library.add("format.named", "(string) optional<format>", format_by_name, kFormatsSince);
  library.add("validate", "format.(string) optional<list<string>>", complaints_of_format, kFormatsSince);
}

}  // namespace kfast::cel
