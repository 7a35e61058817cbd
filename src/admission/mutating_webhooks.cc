#include "admission/mutating_webhooks.h"

namespace kfast::admission {

MutatingWebhooks::MutatingWebhooks(const Settings& settings, const Release& /*release*/)
    : settings_(settings) {
  for (const Setting* configuration : settings.all(kMutatingWebhooks)) {
    for (const Value webhook : configuration->object["webhooks"].items()) {
      if (webhook["rules"].size() > 0) webhooks_.emplace_back(*configuration, webhook);
    }
  }
}

std::string_view MutatingWebhooks::first_match(const Request& request, Value object) const {
  if (is_exempt_from_webhooks(request.resource)) return {};
  PolicyInputs inputs(settings_, request, object, Phase::mutating);
  for (const Webhook& webhook : webhooks_) {
    if (!webhook.configuration.binds(request.stage)) continue;
    const Match match = webhook.filter.match(inputs);
    if (!match.is_possible) continue;
    std::call_once(webhook.compiled,
                   [&] { webhook.conditions = compile_named(webhook.written["matchConditions"]); });
    // After an error in a condition the server skips the webhook or refuses, so nothing is repaired.
    PolicyEvaluation evaluation(inputs, {}, {});
    const cel::Datum applies = evaluation.test(webhook.conditions).first;
    if (applies.is_true() || applies.is(cel::Kind::unchecked) || !match.version.empty())
      return webhook.written["name"].text();
  }
  return {};
}

}  // namespace kfast::admission
