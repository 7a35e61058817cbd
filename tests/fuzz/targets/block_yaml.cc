#include <algorithm>

#include "fuzz/target.h"
#include "value/block_yaml_reader.h"
#include "value/yaml_reader.h"

namespace kfast {
namespace {

// For values that are equal.
bool has_same_offsets(Value a, Value b) {
  const auto matches = [&](const Member& member) {
    const Member* other = b.find(member.name());
    return member.key.offset() == other->key.offset() && has_same_offsets(member.value, other->value);
  };
  return a.offset() == b.offset() && std::ranges::all_of(a.members(), matches) &&
         std::ranges::equal(a.items(), b.items(), has_same_offsets);
}

}  // namespace

void fuzz(std::string_view input) {
  using enum YamlIndex::Instructions;
  Arena arena;
  TreeBuilder builder(arena);
  const Value fast = BlockYamlReader(input, builder, best_available).read(0, input.size());
  require(fast == BlockYamlReader(input, builder, portable).read(0, input.size()),
          "all instruction sets agree");
  if (!fast.exists()) return;
  const Parsed<Value> plain = read_yaml(input, 0, builder);
  require(plain && builder.duplicates().empty(), "the fast path takes nothing that libyaml objects to");
  require(*plain == fast, "both paths read the same values");
  require(has_same_offsets(fast, *plain), "both paths give the same positions");
}

}  // namespace kfast
