#include "admission/blame.h"

#include <optional>

namespace kfast::admission {
namespace {

// Each is searched for in the whole tree.
constexpr std::size_t kMostReadsTried = 64;

// An item that only the server adds has its list stand for it.
Field item_or_list(const Field& list, std::size_t index) {
  return index < list.value().items().size() ? list.at(index) : list;
}

std::optional<Field> field_of_read(const Field& field, const Value& seen, const cel::Read& read) {
  if (&seen == read.container) {
    if (read.key.is(cel::Kind::integer))
      return item_or_list(field, static_cast<std::size_t>(read.key.integer()));
    return read.key.is(cel::Kind::string) && !read.key.text().empty() && !field.value().is_list()
               ? field[read.key.text()]
               : field;
  }
  for (const Member& member : seen.members()) {
    if (!member.value.is_map() && !member.value.is_list()) continue;
    const Field below = field.value().is_list() ? field : field[member.name()];
    if (auto found = field_of_read(below, member.value, read)) return found;
  }
  for (std::size_t i = 0; i < seen.items().size(); ++i) {
    if (auto found = field_of_read(item_or_list(field, i), seen.items()[i], read)) return found;
  }
  return std::nullopt;
}

// Policies for several kinds ask this to find their way, not to find fault.
bool reads_kind(const cel::Read& read, const Value& seen) {
  return read.container == &seen && read.key.is(cel::Kind::string) && read.key.text() == "kind";
}

}  // namespace

Field last_read_field(const Field& object, const Value& seen, std::span<const cel::Read> reads) {
  for (std::size_t tried = 0; tried < std::min(reads.size(), kMostReadsTried); ++tried) {
    const cel::Read& read = reads[reads.size() - 1 - tried];
    if (reads_kind(read, seen)) continue;
    if (const std::optional<Field> field = field_of_read(object, seen, read)) return *field;
  }
  return object;
}

}  // namespace kfast::admission
