#include "value/quantities.h"

#include "value/json_writer.h"

namespace kfast {

std::optional<Quantity> quantity_of(Value value) {
  if (value.is_integer()) return Quantity::whole(value.integer());
  if (value.is_number()) return Quantity::parse(format_real(value.number()));
  // The server trims the JSON text, in which other blanks are escapes.
  std::string_view text = value.text();
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return Quantity::parse(text);
}

}  // namespace kfast
