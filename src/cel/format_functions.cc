#include <array>

#include "base/encoding.h"
#include "base/names.h"
#include "base/text.h"
#include "base/time.h"
#include "cel/formats.h"
#include "cel/library.h"
#include "cel/pattern.h"
#include "cel/url.h"

namespace kfast::cel {
namespace {

template <NameShape kHolds>
bool fits_as_prefix(std::string_view text) {
  return holds_as_prefix(kHolds, text);
}

struct NamedFormat {
  std::string_view name;
  bool (*fits)(std::string_view);
  std::string_view complaint;
};

constexpr auto kNamedFormats = std::to_array<NamedFormat>({
    {"dns1123Label", is_dns_label, "not a DNS label"},
    {"dns1123Subdomain", is_dns_subdomain, "not a DNS subdomain"},
    {"dns1035Label", is_dns_1035_label, "not a DNS label that starts with a letter"},
    {"dns1123LabelPrefix", fits_as_prefix<is_dns_label>, "not the start of a DNS label"},
    {"dns1123SubdomainPrefix", fits_as_prefix<is_dns_subdomain>, "not the start of a DNS subdomain"},
    {"dns1035LabelPrefix", fits_as_prefix<is_dns_1035_label>,
     "not the start of a DNS label that starts with a letter"},
    {"qualifiedName", is_qualified_name, "not a name such as example.com/name"},
    {"labelValue", is_label_value, "not the value of a label"},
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
