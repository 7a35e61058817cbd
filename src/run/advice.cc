#include "run/advice.h"

#include <algorithm>

#include "base/text.h"

namespace kfast {
namespace {

// Empty if the server's message says what to do.
std::string_view advice_for(Refusal::Kind kind) {
  using enum Refusal::Kind;
  switch (kind) {
    case namespace_terminating:
      return "wait until the Namespace is gone, and apply it too";
    case quota_exceeded:
      return "free some of the quota, or have it raised";
    case escalation:
      return "a role can grant only rights that you have yourself";
    case forbidden:
      return "check the context, or ask for this right; kubectl auth can-i --list shows yours";
    case missing_namespace:
      return "create the Namespace, or add it to the input";
    case conflict:
      return "if the manifest has metadata.resourceVersion, remove it; else run again";
    case uid_mismatch:
      return "remove metadata.uid from the manifest";
    case too_large:
      return "split the object";
    case immutable:
      return "keep the live value, or let --force delete the object and create it anew";
    case webhook_down:
      return "check that the webhook's service is up";
    case unanswered:
    case unavailable:
      return "run again once the server is well";
    default:
      return "";
  }
}

}  // namespace

std::string reason_for(const Target& target, const Refusal& refusal) {
  return target.may_be_secret() ? refusal.message_about_secret() : refusal.message;
}

Finding finding_for(const Target& target, const Refusal& refusal) {
  const bool is_in_doubt = refusal.may_have_landed && refusal.status / 100 != 4;
  return target.finding(
      Severity::error, Rule::server_refusal,
      reason_for(target, refusal) + (is_in_doubt ? "; the write may have gone through all the same" : ""),
      advice_for(refusal.kind), refusal.field);
}

tl::unexpected<Error> refused(std::string_view what, const Refusal& refusal, const Target* target) {
  const std::string_view advice = advice_for(refusal.kind);
  return fail("{}: {}{}{}", what,
              shortened(target == nullptr ? refusal.message : reason_for(*target, refusal), 600),
              advice.empty() ? "" : "; ", advice);
}

void pin_down(Finding& finding, const Refusal& refusal, std::span<const Finding> own) {
  const auto is_named = [&](const Finding& one) {
    return refusal.mentions(one.field.substr(one.field.find_last_of(".]") + 1));
  };
  auto meant = std::ranges::find_if(own, is_named);
  if (meant == own.end()) meant = own.begin();
  if (meant == own.end()) return;
  finding.location = meant->location;
  finding.source_line = meant->source_line;
  if (!refusal.mentions(meant->field)) finding.field = meant->field;
  finding.hint = refusal.mentions(meant->message) ? meant->hint
                 : meant->hint.empty()            ? meant->message
                                                  : fmt::format("{}; {}", meant->message, meant->hint);
}

}  // namespace kfast
