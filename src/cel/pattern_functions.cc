#include "base/utf8.h"
#include "cel/library.h"
#include "cel/pattern.h"
#include "cel/pattern_cache.h"

namespace kfast::cel {
namespace {

bool afford_search(const Call& call, const Pattern& pattern, std::size_t bytes) {
  return call.workspace.spend_bytes(bytes * (1 + pattern.weight() / 16));
}

template <Datum (*kUse)(const Call&, const Pattern&)>
Datum with_pattern(const Call& call) {
  std::shared_ptr<const Pattern> computed;
  if (call.pattern == nullptr) {
    constexpr std::uint64_t kCostOfCompiling = 100;
    auto compiled = call.computed_patterns != nullptr ? call.computed_patterns->compile(call.text(1))
                                                      : Pattern::compile(call.text(1));
    if (!compiled) {
      // Finding that a program is too large takes long.
      call.workspace.spend(kCostOfCompiling * (compiled.error().is_certain ? 1 : 10'000));
      return call.workspace.text(compiled.error().is_certain ? Kind::error : Kind::unchecked,
                                 compiled.error().message);
    }
    computed = std::move(*compiled);
    call.workspace.spend(kCostOfCompiling + 4 * (computed->weight() + call[1].size()));
  }
  const Pattern& pattern = computed ? *computed : *call.pattern;
  return afford_search(call, pattern, call[0].size()) ? kUse(call, pattern) : Workspace::over_budget();
}

Datum is_match(const Call& call, const Pattern& pattern) {
  return Datum::of_bool(pattern.is_found_in(call.text(0)));
}

Datum first_match(const Call& call, const Pattern& pattern) {
  return Datum::of_string(pattern.find(call.text(0), 0).value_or(""));
}

Datum all_matches(const Call& call, const Pattern& pattern) {
  const std::string_view text = call.text(0);
  std::vector<Datum> matches;
  std::size_t last_end = std::string_view::npos;
  for (std::size_t from = 0; from <= text.size() && std::ssize(matches) != call.integer(2, -1);) {
    // Each search may read on to the end of the text.
    if (!call.workspace.spend(1 + (text.size() - from) / 256)) return Workspace::over_budget();
    const std::optional<std::string_view> match = pattern.find(text, from);
    if (!match) break;
    const std::size_t end = match->data() - text.data() + match->size();
    // An empty match right after another does not count.
    if (end != last_end) matches.push_back(Datum::of_string(*match));
    last_end = end;
    from = match->empty() ? end + std::max<std::size_t>(decode_utf8(text.substr(end)).size, 1) : end;
  }
  return call.workspace.list(matches);
}

}  // namespace

void add_pattern_functions(Library& library) {
  library.add("matches", "string.(string) bool", with_pattern<is_match>);
  library.add("matches", "(string, string) bool", with_pattern<is_match>);
  library.add("find", "string.(string) string", with_pattern<first_match>);
  library.add_each("string string,int", "findAll", "string.(#) list<string>", with_pattern<all_matches>);
}

}  // namespace kfast::cel
