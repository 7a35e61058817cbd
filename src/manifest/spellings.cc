#include "manifest/spellings.h"

#include <algorithm>

#include "base/text.h"

namespace kfast {
namespace {

// A shorter text is masked only where it stands alone, or "a" would take the letter out of every word.
constexpr std::size_t kShortSpelling = 6;
// So much of a text's start does not stand in a message by chance.
constexpr std::size_t kTellingStart = 16;
// The server cuts its warnings to this size.
constexpr std::size_t kCutWarning = 256;

std::size_t size_of_common_start(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

bool stands_alone(std::string_view message, std::size_t start, std::size_t end) {
  return (start == 0 || !is_alphanumeric(message[start - 1])) &&
         (end == message.size() || !is_alphanumeric(message[end]));
}

}  // namespace

Spellings::Spellings(std::vector<std::string> texts) : sorted_(std::move(texts)) {
  std::erase(sorted_, "");
  std::ranges::sort(sorted_);
}

// The texts that share most with the rest of the message are its neighbours in the sorted order.
std::size_t Spellings::size_of_match(std::string_view message, std::size_t at) const {
  for (std::string_view rest = message.substr(at); !rest.empty();) {
    const auto next = std::upper_bound(sorted_.begin(), sorted_.end(), rest);
    const std::string_view before = next == sorted_.begin() ? std::string_view() : *std::prev(next);
    const std::size_t shared = size_of_common_start(rest, before);
    const std::size_t most = std::max(shared, next == sorted_.end() ? 0 : size_of_common_start(rest, *next));
    const bool is_cut = at + most == message.size() && message.size() >= kCutWarning;
    if (most >= (is_cut ? kShortSpelling : kTellingStart)) return most;
    if (shared == 0) break;
    const bool is_whole = shared == before.size();
    if (is_whole && (shared >= kShortSpelling || stands_alone(message, at, at + shared))) return shared;
    rest = rest.substr(0, is_whole ? shared - 1 : shared);
  }
  return 0;
}

std::string Spellings::masked(std::string_view message) const {
  std::string safe;
  std::size_t hidden_until = 0;
  for (std::size_t at = 0; at < message.size(); ++at) {
    const std::size_t size = size_of_match(message, at);
    if (at >= hidden_until) safe += size > 0 ? kMask : message.substr(at, 1);
    hidden_until = std::max(hidden_until, at + size);
    // Another may begin within the end of this one.
    if (size > kTellingStart) at += size - kTellingStart;
  }
  return safe;
}

bool Spellings::occur_in(std::string_view text, std::size_t least_size) const {
  for (std::size_t at = 0; at + least_size <= text.size(); ++at) {
    if (size_of_match(text, at) >= least_size) return true;
  }
  return false;
}

}  // namespace kfast
