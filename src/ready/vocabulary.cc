#include "ready/vocabulary.h"

#include <algorithm>

#include "base/text.h"

namespace kfast::ready {
namespace {

// Each word stands between blanks.
constexpr std::string_view kFaultWords =
    " aborted backoff broken conflict conflicted corrupted crash crashed degraded denied err error errored"
    " errors exceeded fail failed failing failure failures fatal faulted faulty forbidden incompatible"
    " invalid misconfigured refused rejected stalled stuck timeout unable unauthorized unavailable"
    " unhealthy unreachable unready unrecoverable unschedulable unsuccessful ";
// As a state these are bad, but a condition with such a word may be a mere note.
constexpr std::string_view kBadStateWords =
    " blocked canceled cancelled critical disconnected down expired inaccessible incomplete inconclusive"
    " insufficient lost missing noncompliant offline red revoked unbound unknown unsupported warning"
    " yellow ";
// What a condition calls the goal.
constexpr std::string_view kGoalWords =
    " accepted admitted applied available bound complete completed compliant configured deployed"
    " established healthy initialized installed programmed provisioned ready reconciled resolved succeeded"
    " success successful successfully synced synchronized valid validated ";
constexpr std::string_view kGoodStateWords =
    " active approved connected created done enabled exists finished green issued ok online operational"
    " running stable up ";
// Besides these, a state that ends in "ing" is work in hand, unless it is one of the steady ones.
constexpr std::string_view kBusyWords =
    " inprogress needed needs new partial partially paused progress queued requested required retry"
    " submitted wait ";
constexpr std::string_view kSteadyWords =
    " accepting existing following forwarding idling leading listening logging mapping mirroring"
    " monitoring nothing operating passing peering receiving replicating routing running serving sleeping"
    " streaming watching working ";
// What a condition calls a change that is under way.
constexpr std::string_view kChangeWords =
    " creating deleting deploying initializing installing issuing migrating pending processing progressing"
    " provisioning reconciling resizing restarting starting terminating updating upgrading waiting ";

bool is_listed(std::string_view list, const std::string& word) { return contains(list, " " + word + " "); }

bool is_negation(std::string_view word) { return is_one_of(word, {"not", "no", "non", "without"}); }

Meaning meaning_of_word(const std::string& word) {
  if (is_listed(kFaultWords, word) || is_listed(kBadStateWords, word)) return Meaning::bad;
  if (is_listed(kGoalWords, word) || is_listed(kGoodStateWords, word)) return Meaning::good;
  if (is_listed(kBusyWords, word) || (word.ends_with("ing") && !is_listed(kSteadyWords, word)))
    return Meaning::busy;
  return Meaning::unknown;
}

bool has_phrase(const std::vector<std::string>& words, std::string_view phrase) {
  return contains(join(words, ""), phrase);
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = start + 1;
    if (!is_letter(text[start])) continue;
    const auto starts_word = [&](std::size_t at) {
      return is_upper(text[at]) &&
             (is_lower(text[at - 1]) || (at + 1 < text.size() && is_lower(text[at + 1])));
    };
    while (end < text.size() && is_letter(text[end]) && !starts_word(end)) ++end;
    words.push_back(to_lower(text.substr(start, end - start)));
  }
  return words;
}

Meaning meaning_of_state(std::string_view text) {
  const std::vector<std::string> words = words_of(text);
  if (has_phrase(words, "outofsync") || has_phrase(words, "notfound") || has_phrase(words, "timedout") ||
      has_phrase(words, "limitreached") || has_phrase(words, "notready"))
    return Meaning::bad;
  Meaning worst = Meaning::unknown;
  bool is_negated = false;
  for (const std::string& word : words) {
    Meaning meaning = meaning_of_word(word);
    if (is_negated && meaning != Meaning::unknown)
      meaning = meaning == Meaning::good ? Meaning::bad : Meaning::good;
    is_negated = is_negation(word) || (is_negated && meaning == Meaning::unknown);
    worst = std::max(worst, meaning);
  }
  // As in `ProvisioningSucceeded`: the work that it names is over.
  const bool has_ended = worst == Meaning::busy && is_listed(kGoalWords, words.back());
  return has_ended && !has_phrase(words, "wait") && !has_phrase(words, "partial") ? Meaning::good : worst;
}

Meaning meaning_of_condition(std::string_view type) {
  const std::vector<std::string> words = words_of(type);
  if (words.empty()) return Meaning::unknown;
  const bool is_negated = std::ranges::any_of(words, is_negation);
  if (is_listed(kFaultWords, words.back()) || is_listed(kFaultWords, words.front()))
    return is_negated ? Meaning::good : Meaning::bad;
  if (is_listed(kGoalWords, words.back()) || has_phrase(words, "uptodate") || type == "ResolvedRefs")
    return is_negated ? Meaning::bad : Meaning::good;
  const bool is_change = is_listed(kChangeWords, words.back()) || has_phrase(words, "inprogress");
  return is_change && !is_negated ? Meaning::busy : Meaning::unknown;
}

}  // namespace kfast::ready
