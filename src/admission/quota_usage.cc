#include "admission/quota_usage.h"

#include <algorithm>
#include <string>

#include "admission/pod_resources.h"
#include "base/text.h"

namespace kfast::admission {
namespace {

// By doubling, since sums cannot overflow.
Quantity multiple_of(Quantity amount, std::int64_t count) {
  Quantity product;
  for (; count > 0; count /= 2, amount = amount + amount) {
    if (count % 2 == 1) product = amount + product;
  }
  return product;
}

std::string excess_text(const Usage::Share& share, Quantity used) {
  // In the notation of the limit.
  const Quantity zero = share.limit->hard - share.limit->hard;
  const auto text = [&](Quantity amount) { return amount_text(zero + amount); };
  return fmt::format("ResourceQuota {} by {} of {}: it needs {}, and {} of {} are in use",
                     in_quotes(share.limit->quota_name), text(used + share.amount - share.limit->hard),
                     share.limit->resource, text(share.amount), text(used), text(share.limit->hard));
}

}  // namespace

void Usage::add(const Share& share) {
  if (share.amount.sign() == 0) return;
  const auto known = std::ranges::find(shares_, share.limit, &Share::limit);
  if (known == shares_.end()) return shares_.push_back(share);
  known->amount = known->amount + share.amount;
  if (known->amount.sign() == 0) shares_.erase(known);
}

Usage& Usage::operator*=(std::int64_t count) {
  if (count <= 0) shares_.clear();
  for (Share& share : shares_) share.amount = multiple_of(share.amount, count);
  return *this;
}

Usage& Usage::operator+=(const Usage& other) {
  for (const Share& share : other.shares_) add(share);
  return *this;
}

Usage& Usage::operator-=(const Usage& other) {
  for (const Share& share : other.shares_) add({share.limit, Quantity() - share.amount, share.is_enforced});
  return *this;
}

std::optional<Problem> QuotaLedger::charge(const Usage& usage) {
  std::vector<std::string> excesses;
  for (const Usage::Share& share : usage.shares()) {
    const Quantity used = used_of(*share.limit);
    if (share.is_enforced && share.amount.sign() > 0 && used + share.amount > share.limit->hard)
      excesses.push_back(excess_text(share, used));
  }
  if (!excesses.empty())
    return Problem{.message = "exceeds " + join(excesses, "; and "), .rule = Rule::resource_quota};

  for (const Usage::Share& share : usage.shares()) {
    // What is freed counts at once: the server refuses only until its controller has caught up.
    Quantity& used = used_of(*share.limit);
    used = std::max(used + share.amount, Quantity());
  }
  return std::nullopt;
}

Quantity& QuotaLedger::used_of(const QuotaLimit& limit) {
  return used_.try_emplace(&limit, limit.used).first->second;
}

}  // namespace kfast::admission
