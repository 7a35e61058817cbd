#include "cluster/refusal.h"

#include <algorithm>
#include <array>

#include "base/names.h"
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

// The message with `...` for each value that the server quotes back and that is longer than `longest`.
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

// The path in `unknown field "spec.x"` or `Go struct field DeploymentSpec.spec.x of`, or empty.
std::string_view field_named_in(std::string_view message) {
  const std::string_view unknown = between(message, "unknown field \"", "\"");
  return unknown.empty() ? cut(between(message, "Go struct field ", " of type"), '.').second : unknown;
}

std::string_view missing_name_in(std::string_view message) {
  const std::size_t end = message.rfind("\" not found");
  if (end == std::string_view::npos) return between(message, "no PriorityClass with name ", " ");
  message = message.substr(0, end);
  return message.substr(message.rfind('"') + 1);
}

// The name is taken only if it is one, since what follows the server's first words is the webhook's own.
std::string_view webhook_named_in(std::string_view message) {
  for (const std::string_view name :
       {between(message, "webhook \"", "\""), between(message, "olicy '", "'")}) {
    if (is_dns_subdomain(name)) return name;
  }
  // A conversion webhook has no name, but there is only one for each group.
  const std::string_view group = between(message, "conversion webhook for ", "/");
  return is_dns_subdomain(group) ? group : "";
}

struct Sign {
  int status;              // 0 for any.
  std::string_view words;  // A part of the message.
  Refusal::Kind kind;
};

// The first that fits counts. A webhook chooses its own status and words, so it comes first.
constexpr auto kSigns = [] {
  using enum Refusal::Kind;
  return std::to_array<Sign>({
      {0, "\" denied the request", denied},
      {0, "' denied request", denied},
      {500, "failed calling webhook", webhook_down},
      {500, "conversion webhook", webhook_down},
      {400, "does not support dry run", no_dry_run},
      {0, "admission webhook \"", denied},
      {400, "unknown field", unknown_field},
      {400, "cannot be handled as", undecodable},
      {401, "", unauthenticated},
      {403, "being terminated", namespace_terminating},
      {403, "exceeded quota", quota_exceeded},
      {403, "not currently held", escalation},
      {403, "\" cannot ", forbidden},
      {403, "", not_admitted},
      {404, "namespaces \"", missing_namespace},
      {404, "\" not found", not_found},
      {404, "", not_served},
      {405, "", not_served},
      {409, "Apply failed with", field_conflict},
      {409, "already exists", already_exists},
      {409, "uid mismatch", uid_mismatch},
      {409, "UID in", uid_mismatch},
      {409, "", conflict},
      {410, "", expired},
      {413, "", too_large},
      {422, "strict decoding error", unknown_field},
      {422, R"( "" is invalid: patch: )", undecodable},
      // All that the server says of a JSON patch whose test fails.
      {422, "the server rejected our request", conflict},
      {422, "metadata.uid", uid_mismatch},
      {422, "already allocated", already_allocated},
      {422, "immutable", immutable},
      {422, "", invalid},
      {429, "", unavailable},
      {500, "not declared in schema", unknown_field},
      {500, "failed to create typed patch", undecodable},
      {500, "too large", too_large},
  });
}();

Refusal::Kind kind_of(int status, std::string_view message) {
  const auto* sign = std::ranges::find_if(kSigns, [&](const Sign& one) {
    return (one.status == 0 || one.status == status) && contains(message, one.words);
  });
  return sign != kSigns.end() ? sign->kind : status > 500 ? Refusal::Kind::unavailable : Refusal::Kind::other;
}

// A proxy's error page may echo the request, credentials and all, so only a short plain line is shown.
std::string message_of_page(const Response& response) {
  const std::string_view text = trim(response.body);
  const bool is_plain = text.size() <= 80 && text.find_first_of("<{\n") == std::string_view::npos &&
                        !contains(to_lower(text), "authorization");
  return fmt::format("the server answered {}{}{}", response.status, is_plain && !text.empty() ? ": " : "",
                     is_plain ? text : "");
}

void take_field_conflict(Refusal& refusal, std::span<const Value> causes) {
  for (const Value cause : causes) {
    const std::string_view text = cause["message"].text();
    const std::string_view subresource = between(text, "subresource \"", "\"");
    refusal.managers.push_back(fmt::format("{}{}{}", between(text, "conflict with \"", "\""),
                                           subresource.empty() ? "" : "/", subresource));
  }
  // The server gives each field a line.
  replace_all(refusal.message, ":\n- ", ": ");
  replace_all(refusal.message, "\n- ", ", ");
  replace_all(refusal.message, "\n", "; ");
}

void take_status(Refusal& refusal, Value status) {
  constexpr std::size_t kLongestValue = 120;
  const std::string_view message = status["message"].text();
  const std::span<const Value> causes = status["details"]["causes"].items();
  refusal.message = without_quoted_values(without_patch_preamble(message), kLongestValue);
  // A quoted value could hold any words.
  refusal.kind = kind_of(refusal.status, without_quoted_values(message, 0));
  refusal.field = field_named_in(refusal.message);
  if (refusal.field.empty() && !causes.empty()) {
    std::string_view field = causes[0]["field"].text();
    take_prefix(field, ".");
    refusal.field = field;
  }
  refusal.webhook = webhook_named_in(message);
  refusal.missing = missing_name_in(message);
  if (refusal.kind == Refusal::Kind::field_conflict) take_field_conflict(refusal, causes);
}

}  // namespace

Refusal Refusal::of(const Response& response) {
  Refusal refusal{.may_have_landed = response.may_have_landed};
  if (response.fault != Fault::none) {
    refusal.kind = response.fault == Fault::abandoned ? Kind::abandoned : Kind::unavailable;
    refusal.message = response.fault_text;
  } else {
    refusal.status = response.status;
    const Result<JsonDocument> status = JsonDocument::parse(response.body);
    if (status && (*status)["kind"].text() == "Status") take_status(refusal, status->root());
    if (refusal.message.empty()) {
      refusal.kind = kind_of(refusal.status, "");
      refusal.message = message_of_page(response);
      refusal.is_from_api_server = false;
    }
  }
  if (response.is_unsettled) refusal.kind = Kind::unanswered;
  return refusal;
}

std::string Refusal::message_about_secret() const {
  constexpr std::string_view kHidden = "its reason is not shown, since it may quote the Secret";
  if (kind == Kind::denied) return fmt::format("\"{}\" denied the request; {}", webhook, kHidden);
  if (kind == Kind::webhook_down) return fmt::format("failed calling webhook \"{}\"; {}", webhook, kHidden);
  const bool is_known = is_from_api_server && kind != Kind::other && kind != Kind::unavailable;
  return is_known || status == 0 ? without_quoted_values(message, 0)
                                 : fmt::format("the server answered {}; {}", status, kHidden);
}

bool Refusal::mentions(std::string_view text) const { return contains(message, text); }

ServerWarning ServerWarning::of(std::string_view text, bool is_about_secret) {
  // Nothing marks a warning as a webhook's, so the server's own are known by their form.
  const auto is_about_field = [&](std::string_view start) {
    return text.starts_with(start) && text.find('"', start.size()) == text.size() - 1;
  };
  if (!is_about_secret || is_about_field("unknown field \"") || is_about_field("duplicate field \""))
    return {std::string(text), std::string(field_named_in(text))};
  if (text.starts_with("tls: "))
    return {"the server cannot use tls.crt and tls.key as a certificate with its key"};
  return {"the server sent a warning that is not shown, since it may quote the Secret"};
}

}  // namespace kfast
