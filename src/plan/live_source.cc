#include "plan/live_source.h"

namespace kfast {

ManifestSource::ManifestSource(const Targets& existing) {
  for (const Target* target : existing)
    by_identity_[identity_of(target->collection(), target->name)] = target->manifest;
}

Task<> ManifestSource::read(const Targets& targets, const Handler& handler) {
  for (const Target* target : targets) {
    const auto found = by_identity_.find(identity_of(target->collection(), target->name));
    handler(*target, found == by_identity_.end() ? Value() : found->second);
  }
  co_return;
}

}  // namespace kfast
