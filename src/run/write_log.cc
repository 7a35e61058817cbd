#include "run/write_log.h"

#include "base/text.h"
#include "plan/rbac.h"

namespace kfast {
namespace {

// Admission and authorisation read these from caches.
bool is_cached_by_server(const Target& target) {
  const Resource& resource = *target.resource;
  return target.is_custom() || resource.kind.ends_with("Class") ||
         is_one_of(resource.group, {kRbacGroup, "admissionregistration.k8s.io"}) ||
         is_one_of(resource.kind, {"Namespace", "ServiceAccount", "ResourceQuota", "LimitRange"});
}

}  // namespace

void WriteLog::add(const Target& target, Outcome::Action action, Clock::time_point now) {
  entries_.resize(std::max(entries_.size(), target.object_index() + 1));
  Entry& entry = entries_[target.object_index()];
  entry.written_at = now;
  if (action != Outcome::Action::created) entry.changed_at = now;
  if (action == Outcome::Action::deleted) entry.deleted_at = now;
  if (target.resource->is_crd()) add_crd_progress(now);
  caches_current_at_ =
      std::max(caches_current_at_, now + (is_cached_by_server(target) ? kCacheLag : Clock::duration(1)));
}

WriteLog::Entry WriteLog::entry_of(const Target* target) const {
  return target == nullptr || target->object_index() >= entries_.size() ? Entry()
                                                                        : entries_[target->object_index()];
}

std::optional<Clock::time_point> WriteLog::written_at(const Target* target) const {
  return entry_of(target).written_at;
}

bool WriteLog::has_touched_since(const Target& target, Clock::time_point time) const {
  return entry_of(&target).written_at >= time || entry_of(target.crd).changed_at >= time ||
         entry_of(target.own_namespace).deleted_at >= time || entry_of(target.service).deleted_at >= time;
}

Situation WriteLog::situation_of(const Target* target) const {
  Situation situation{.caches_current_at = caches_current_at_};
  if (target == nullptr || written_at(target->crd)) situation.crd_progress_at = crd_progress_at_;
  if (target == nullptr) return situation;
  situation.jitter = target->index;
  situation.schema_changed_at = entry_of(target->crd).changed_at;
  return situation;
}

}  // namespace kfast
