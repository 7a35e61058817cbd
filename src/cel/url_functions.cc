#include "base/text.h"
#include "cel/collections.h"
#include "cel/library.h"
#include "cel/url.h"

namespace kfast::cel {
namespace {

Datum is_url(const Call& call) {
  if (has_doubtful_host(call.text(0))) return Datum::unchecked("the host of a URL is unusual");
  return Datum::of_bool(Url::parse_request(call.text(0)).has_value());
}

// A URL is kept as its text.
Datum to_url(const Call& call) {
  const Datum is_valid = is_url(call);
  if (is_valid.failed()) return is_valid;
  // The text is not quoted, since it may hold a password.
  if (is_valid.is_false() || !Url::parse_reference(call.text(0)))
    return Datum::error("the string is not a URL");
  return Datum::of_text(Kind::url, call.text(0));
}

Url parts_of(const Call& call) { return Url::parse_reference(call.text(0)).value_or(Url()); }

std::optional<std::string> query_decoded(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decoded(spaced);
}

Datum query_of(const Call& call) {
  if (!call.workspace.spend(call[0].size())) return Workspace::over_budget();
  std::map<std::string, std::vector<Datum>> values;
  for (const std::string_view pair : split(parts_of(call).query, '&')) {
    const auto key = query_decoded(cut(pair, '=').first);
    const auto value = query_decoded(cut(pair, '=').second);
    if (key && value && !pair.empty() && !contains(pair, ";"))
      values[*key].push_back(call.workspace.string(*value));
  }
  std::vector<Datum> entries;
  for (const auto& [key, list] : values) {
    entries.push_back(call.workspace.string(key));
    entries.push_back(call.workspace.list(list));
  }
  return call.workspace.map(entries);
}

}  // namespace

void add_url_functions(Library& library) {
  constexpr std::string_view kGetter = "url.() string";
  library.add("isURL", "(string) bool", is_url);
  library.add("url", "(string) url", to_url);
  library.add("getScheme", kGetter,
              [](const Call& call) { return call.workspace.string(to_lower(parts_of(call).scheme)); });
  library.add("getHost", kGetter, [](const Call& call) { return Datum::of_string(parts_of(call).host); });
  library.add("getHostname", kGetter,
              [](const Call& call) { return Datum::of_string(parts_of(call).hostname()); });
  library.add("getPort", kGetter, [](const Call& call) { return Datum::of_string(parts_of(call).port()); });
  library.add("getEscapedPath", kGetter,
              [](const Call& call) { return call.workspace.string(parts_of(call).escaped_path()); });
  library.add("getQuery", "url.() map<string, list<string>>", query_of);
}

}  // namespace kfast::cel
