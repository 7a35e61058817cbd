#include "fuzz/target.h"
#include "manifest/selector.h"
#include "value/edit.h"

namespace kfast {

void fuzz(std::string_view input) {
  const Result<Selector> selector = Selector::parse(input);
  if (!selector || selector->empty()) return;
  Arena arena;
  const Value labels = MapBuilder().add("app", "web").add("rank", "7").add("empty", "").build(arena);
  const Result<Selector> twice = Selector::parse(fmt::format("{0},{0}", input));
  require(twice && twice->matches(labels) == selector->matches(labels), "saying it twice changes nothing");
}

}  // namespace kfast
