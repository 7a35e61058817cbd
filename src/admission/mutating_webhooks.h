#pragma once

#include <deque>
#include <mutex>

#include "admission/policies.h"

namespace kfast::admission {

/// The webhooks of MutatingWebhookConfigurations. None is ever called. The Settings must outlive it.
class MutatingWebhooks {
 public:
  explicit MutatingWebhooks(const Settings& settings, const Release& release = {});

  [[nodiscard]] bool empty() const { return webhooks_.empty(); }
  /// The name of one that matches the request or may match it. Empty if there is none.
  [[nodiscard]] std::string_view first_match(const Request& request, Value object) const;

 private:
  struct Webhook {
    Webhook(const Setting& owner, Value webhook)
        : configuration(owner), written(webhook), filter(RequestFilter::of_webhook(webhook)) {}

    const Setting& configuration;
    Value written;
    RequestFilter filter;
    mutable std::once_flag compiled;
    mutable std::vector<NamedExpression> conditions;
  };

  const Settings& settings_;
  std::deque<Webhook> webhooks_;
};

}  // namespace kfast::admission
