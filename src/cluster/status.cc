#include "cluster/status.h"

#include "base/scan.h"
#include "base/text.h"
#include "value/json_reader.h"

namespace kfast {
namespace {

std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

// The size of the quoted string, JSON value or Go value that the text starts with.
std::size_t size_of_quoted_value(std::string_view text) {
  int depth = 0;
  std::size_t at = 0;
  for (; at < text.size() && (depth > 0 || (text[at] != ':' && text[at] != ',' && text[at] != ']')); ++at) {
    if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (text[at] == '{' || text[at] == '[') {
      ++depth;
    } else if (text[at] == '}' || text[at] == ']') {
      --depth;
    }
  }
  return std::min(at, text.size());
}

// For a patch that it cannot read, the server first blames an object with no name and quotes all of it.
std::string_view without_patch_preamble(std::string_view message) {
  if (!take_prefix(message, R"( "" is invalid: patch: Invalid value: )")) return message;
  take_first(message, size_of_quoted_value(message));
  take_prefix(message, ": ");
  return message;
}

}  // namespace

Refusal Refusal::of(const Response& response) {
  constexpr std::size_t kLongestValue = 120;
  if (response.fault != Fault::none) {
    return {.message = response.fault_text,
            .is_abandoned = response.fault == Fault::abandoned,
            .may_have_landed = response.may_have_landed};
  }
  const Result<JsonDocument> status = JsonDocument::parse(response.body);
  Refusal refusal{response.status};
  if (status && (*status)["kind"].text() == "Status") {
    refusal.message =
        without_quoted_values(without_patch_preamble((*status)["message"].text()), kLongestValue);
    for (const Value cause : (*status)["details"]["causes"].items()) {
      refusal.causes.push_back({std::string(cause["field"].text()), std::string(cause["message"].text())});
    }
  }
  if (refusal.message.empty()) {
    // A proxy's error page may echo the request, credentials and all, so only a short plain line is shown.
    const std::string_view text = trim(response.body);
    const bool is_plain = text.size() <= 80 && text.find_first_of("<{\n") == std::string_view::npos &&
                          !contains(to_lower(text), "authorization");
    refusal.message = fmt::format("the server answered {}{}{}", response.status,
                                  is_plain && !text.empty() ? ": " : "", is_plain ? text : "");
  }
  return refusal;
}

std::string Refusal::field() const {
  std::string named = field_named_in(message);
  if (!named.empty() || causes.empty()) return named;
  return causes[0].field.substr(causes[0].field.starts_with('.') ? 1 : 0);
}

bool Refusal::is_webhook_failure() const {
  return status == 500 &&
         (contains(message, "failed calling webhook") || contains(message, "conversion webhook"));
}

bool Refusal::is_about_decoding() const {
  return (status == 400 && contains(message, "cannot be handled as")) ||
         (status == 422 && !causes.empty() && causes[0].field == "patch") ||
         (status == 500 && message.starts_with("failed to create typed patch"));
}

bool Refusal::names_unknown_field() const {
  return contains(message, "unknown field") || contains(message, "not declared in schema");
}

std::string field_named_in(std::string_view message) {
  const std::string_view unknown = between(message, "unknown field \"", "\"");
  return std::string(unknown.empty() ? cut(between(message, "Go struct field ", " of type"), '.').second
                                     : unknown);
}

std::string without_quoted_values(std::string_view message, std::size_t longest) {
  constexpr std::string_view kBeforeValue = " value: ";
  std::string kept;
  for (std::size_t at = 0; (at = message.find(kBeforeValue)) != std::string_view::npos;) {
    // "Required value: " is followed by an explanation.
    const bool quotes = !message.substr(0, at).ends_with("Required");
    kept += message.substr(0, at + kBeforeValue.size());
    message.remove_prefix(at + kBeforeValue.size());
    const std::size_t size = quotes ? size_of_quoted_value(message) : 0;
    kept += size > longest ? "..." : message.substr(0, size);
    message.remove_prefix(size);
  }
  return kept.append(message);
}

}  // namespace kfast
