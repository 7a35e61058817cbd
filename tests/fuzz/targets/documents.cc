#include <algorithm>

#include "fuzz/target.h"
#include "manifest/batch.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// The objects with their places, up to the first fault that ends the file.
std::string transcript(std::string_view input, std::size_t chunk_size) {
  Splitter splitter("input", TextStream(std::string(input)), chunk_size);
  std::string seen;
  while (std::optional<Chunk> chunk = splitter.next()) {
    const Batch batch = parse_chunk(std::move(*chunk), {});
    const auto fault =
        std::ranges::find(batch.remarks, Batch::Remark::Damage::syntax, &Batch::Remark::damage);
    const std::size_t count = fault == batch.remarks.end() ? batch.objects.size() : fault->objects_before;
    for (const Object& object : std::span(batch.objects).first(count)) {
      seen += to_string(object.location()) + to_json(object.root);
    }
    // Where broken UTF-16 comes to light depends on how much was read at once.
    if (fault != batch.remarks.end()) return seen + "fault";
  }
  return seen;
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string whole = transcript(input, input.size() + 1);
  const std::string pieces = transcript(input, input.size() % 7 + 1);
  const bool is_utf16 = input.starts_with("\xff\xfe") || input.starts_with("\xfe\xff");
  require(whole == pieces || (is_utf16 && whole.ends_with("fault") && pieces.ends_with("fault")),
          "the size of the chunks changes nothing");
}

}  // namespace kfast
