#include "apply/patience.h"

#include <algorithm>

#include "base/text.h"

namespace kfast {
namespace {

constexpr auto kCacheLag = std::chrono::seconds(3);
// With several API servers, a new CRD is held back for five seconds.
constexpr auto kEstablishingTime = std::chrono::seconds(15);
constexpr auto kWebhookStartTime = std::chrono::seconds(30);

bool was_crd_written_within(const Item& item, Clock::duration time) {
  return item.crd != nullptr && item.crd->written_at && Clock::now() < *item.crd->written_at + time;
}

// Admission and authorisation read these from caches.
bool is_cached_by_server(const Item& item) {
  return item.is_custom() || item.resource->kind.ends_with("Class") ||
         is_one_of(item.resource->group, {"rbac.authorization.k8s.io", "admissionregistration.k8s.io"}) ||
         is_one_of(item.resource->kind, {"Namespace", "ServiceAccount", "ResourceQuota", "LimitRange"});
}

}  // namespace

void Patience::note_write(const Item& item) {
  const std::string& kind = item.resource->kind;
  if (item.action == Outcome::Action::created &&
      (kind.ends_with("Role") || kind.ends_with("Class") || item.is("", "ServiceAccount")))
    new_names_.push_back(item.name);
  if (item.written_at)
    news_until_ =
        std::max(news_until_, *item.written_at + (is_cached_by_server(item) ? kCacheLag : Clock::duration()));
}

bool Patience::waits_out(const Item& item, const Refusal& refusal) {
  if (refusal.is_webhook_failure()) {
    if (!webhook_down_since_) webhook_down_since_ = Clock::now();
    return Clock::now() < *webhook_down_since_ + kWebhookStartTime;
  }
  const bool is_unserved =
      refusal.status == 405 || (refusal.status == 404 && !contains(refusal.message, "namespaces \""));
  if (is_unserved) return was_crd_written_within(item, kEstablishingTime);
  return (refusal.status == 400 || refusal.status == 422 || refusal.status == 500) &&
         may_meet_old_schema(item);
}

bool Patience::depends_on_others(const Refusal& refusal) {
  const std::string& text = refusal.message;
  return refusal.status == 403 || (refusal.status == 404 && contains(text, "rbac.authorization")) ||
         contains(text, "admission webhook") || contains(text, "AdmissionPolicy") ||
         contains(text, "already allocated");
}

bool Patience::misses_new_object(const Refusal& refusal) const {
  const std::string& text = refusal.message;
  return depends_on_others(refusal) && (contains(text, "not found") || contains(text, "no PriorityClass")) &&
         std::ranges::any_of(new_names_, [&](std::string_view name) { return contains(text, name); });
}

bool Patience::may_meet_old_schema(const Item& item) {
  return was_crd_written_within(item, kCacheLag) &&
         (item.crd->action != Outcome::Action::created || item.crd->is_defined_again);
}

}  // namespace kfast
