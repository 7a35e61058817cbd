#pragma once

#include <optional>

#include "apply/item.h"

namespace kfast {

/// Knows which refusals may pass. The server's caches lag behind its writes, so for a bounded time a
/// refusal may only mean that it has not noticed an earlier object of this run.
class Patience {
 public:
  void note_write(const Item& item);

  /// Whether to try again in a moment, without waiting for any other item: the item's CRD is new or
  /// has changed, or a webhook is not up yet.
  bool waits_out(const Item& item, const Refusal& refusal);

  /// Whether another object could cure this refusal: a role, a class, a quota, a freed port.
  static bool depends_on_others(const Refusal& refusal);

  /// Whether it names a role, account or class that this run created, or in a dry run would have.
  [[nodiscard]] bool misses_new_object(const Refusal& refusal) const;
  /// Whether anything was written that the server may not have known of at that time.
  [[nodiscard]] bool has_news_since(Clock::time_point tried_at) const { return tried_at < news_until_; }

  /// Whether the server may still be using the schema that the item's CRD had before this run.
  static bool may_meet_old_schema(const Item& item);

 private:
  Clock::time_point news_until_;
  std::vector<std::string_view> new_names_;
  std::optional<Clock::time_point> webhook_down_since_;
};

}  // namespace kfast
