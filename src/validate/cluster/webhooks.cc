#include "base/pieces.h"
#include "base/text.h"
#include "cel/url.h"
#include "validate/cluster/common.h"
#include "validate/cluster/expressions.h"
#include "validate/cluster/kinds.h"
#include "validate/cluster/matching.h"
#include "validate/comparisons.h"

namespace kfast::rules::cluster {
namespace {

bool is_webhook_name(std::string_view text) {
  return is_dns_subdomain(text) && std::ranges::count(text, '.') >= 2;
}

bool is_webhook_path(std::string_view text) {
  if (text == "/") return true;
  if (!text.starts_with('/')) return false;
  text.remove_prefix(1);
  if (text.ends_with('/')) text.remove_suffix(1);
  for (const std::string_view segment : Pieces(text, '/')) {
    if (!is_dns_subdomain(segment)) return false;
  }
  return true;
}

constexpr TextRule kWebhookName{is_webhook_name,
                                "a lower-case DNS name of three labels or more, such as a.example.com"};
constexpr TextRule kWebhookPath{
    is_webhook_path, "a path that starts with '/', of lower-case letters, digits, and inner dashes and dots"};

// No message quotes the URL, which may hold a password.
void check_webhook_url(const Field& field) {
  const std::optional<cel::Url> url = cel::Url::parse_reference(field.text());
  if (!url || to_lower(url->scheme) != "https" || url->host.empty()) {
    field.reject("must be a URL of the form https://host/path");
  } else if (field.text()[url->host.data() - field.text().data() - 1] == '@') {
    field.reject("may not have a user or password");
  } else if (!url->query.empty() || !cut(field.text(), '#').second.empty()) {
    field.reject("may not have a query or a fragment");
  }
}

// The v1beta1 API allowed these, and an object that has them may keep them.
bool has_unsafe_side_effects(Value webhooks) {
  return std::ranges::any_of(webhooks.items(), [](Value webhook) {
    return is_one_of(webhook["sideEffects"].text(), {"Some", "Unknown"});
  });
}

}  // namespace

void check_client_config(const Field& config) {
  if (config["url"].is_set() == config["service"].is_set())
    return config.reject(Rule::required_field, "needs either url or service");
  if (config["url"].is_set()) return check_webhook_url(config["url"]);
  check_service_reference(config["service"]);
  check_text(config["service"]["path"], kWebhookPath);
}

void check_review_versions(const Field& versions) {
  check_unique(versions);
  for (const Field version : versions.items()) require_text(version, kDns1035Label);
  if (require(versions) && !lists(versions.value(), "v1") && !lists(versions.value(), "v1beta1")) {
    versions.reject("must have v1 or v1beta1");
  }
}

void check_webhooks(const Subject& configuration) {
  const Field webhooks = configuration.object["webhooks"];
  const Value old = configuration.old["webhooks"];
  // Webhooks that an update leaves alone may stem from a more lenient server.
  if (webhooks.value() == old) return;
  check_unique(webhooks, "name");
  for (const Field webhook : webhooks.items()) {
    require_text(webhook["name"], kWebhookName);
    check_client_config(webhook["clientConfig"]);
    check_review_versions(webhook["admissionReviewVersions"]);
    if (require(webhook["sideEffects"]) && !has_unsafe_side_effects(old)) {
      check_one_of(webhook["sideEffects"], {"None", "NoneOnDryRun"});
    }
    check_one_of_if_set(webhook["failurePolicy"], {"Fail", "Ignore"});
    check_one_of_if_set(webhook["reinvocationPolicy"], {"Never", "IfNeeded"});
    check_range(webhook["timeoutSeconds"], 1, 30);
    check_request_rules(webhook["rules"]);
    check_request_filters(webhook);
    if (const Field conditions = webhook["matchConditions"]; !conditions.is_empty()) {
      check_match_conditions(conditions, ExpressionScope(configuration, false));
    }
  }
}

}  // namespace kfast::rules::cluster
