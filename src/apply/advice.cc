#include "apply/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace kfast {
namespace {

struct Advice {
  int status;
  std::string_view sign;  // A part of the server's message.
  std::string_view text;
};

// The first that fits counts.
constexpr Advice kAdvice[] = {
    {403, "being terminated", "wait until the Namespace is gone, and apply it too"},
    {403, "exceeded quota", "free some of the quota, or have it raised"},
    {403, "not currently held", "a role can grant only rights that you have yourself"},
    {403, "\" cannot ", "check the context, or ask for this right; kubectl auth can-i --list shows yours"},
    {404, "namespaces \"", "create the Namespace, or add it to the input"},
    {409, "has been modified", "if the manifest has metadata.resourceVersion, remove it; else run again"},
    {409, "uid mismatch", "remove metadata.uid from the manifest"},
    {413, "", "split the object"},
    {422, "metadata.uid", "remove metadata.uid from the manifest"},
    {422, "immutable", "keep the live value, or let --force delete the object and create it anew"},
    {500, "too large", "split the object"},
    {500, "webhook", "check that the webhook's service is up"},
};

}  // namespace

std::string_view advice_for(const Refusal& refusal) {
  for (const Advice& advice : kAdvice) {
    if (advice.status == refusal.status && contains(refusal.message, advice.sign)) return advice.text;
  }
  const bool is_passing = refusal.status == 0 || refusal.status == 429 || refusal.status > 500;
  return is_passing ? "run again once the server is well" : "";
}

tl::unexpected<Error> refused(std::string_view what, const Refusal& refusal) {
  const std::string_view advice = advice_for(refusal);
  return fail("{}: {}{}{}", what, shortened(refusal.message, 600), advice.empty() ? "" : "; ", advice);
}

void pin_down(Finding& finding, std::span<const Finding> own) {
  const auto is_named = [&](const Finding& one) {
    return contains(finding.message, one.field.substr(one.field.find_last_of(".]") + 1));
  };
  auto meant = std::ranges::find_if(own, is_named);
  if (meant == own.end()) meant = own.begin();
  if (meant == own.end()) return;
  finding.location = meant->location;
  finding.source_line = meant->source_line;
  if (!contains(finding.message, meant->field)) finding.field = meant->field;
  finding.hint = contains(finding.message, meant->message) ? meant->hint
                 : meant->hint.empty()                     ? meant->message
                                       : fmt::format("{}; {}", meant->message, meant->hint);
}

}  // namespace kfast
