#include "manifest/joined_objects.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace kfast {

std::vector<Seam> take_seams(Value map, std::vector<DuplicateKey>& duplicates) {
  const auto first_up_to = [&](std::uint32_t offset) {
    return std::ranges::lower_bound(duplicates, offset, std::greater(),
                                    [](const DuplicateKey& pair) { return pair.later.offset(); });
  };
  // Each key that won leads back through those that it overrode.
  std::vector<DuplicateKey> own;
  for (const Member& member : map.members()) {
    for (std::uint32_t offset = member.key.offset();;) {
      const auto pair = first_up_to(offset);
      if (pair == duplicates.end() || pair->later.offset() != offset || pair->earlier.offset() >= offset)
        break;
      own.push_back(*pair);
      offset = pair->earlier.offset();
    }
  }
  std::ranges::sort(own, {}, [](const DuplicateKey& pair) { return pair.later.offset(); });

  std::vector<Seam> seams;
  std::uint32_t start = 0;
  for (const DuplicateKey& pair : own) {
    if (pair.earlier.offset() >= start) start = pair.later.offset();
    if (is_one_of(pair.later.text(), {"kind", "metadata"}) && (seams.empty() || seams.back().offset != start))
      seams.push_back({start, pair});
  }
  if (seams.empty()) return seams;
  std::set<std::uint32_t> taken;
  for (const DuplicateKey& pair : own) taken.insert(pair.later.offset());
  // Only the end of the list is searched, where the keys of this map are.
  duplicates.erase(
      std::remove_if(first_up_to(*taken.rbegin()), duplicates.end(),
                     [&](const DuplicateKey& pair) { return taken.contains(pair.later.offset()); }),
      duplicates.end());
  return seams;
}

}  // namespace kfast
