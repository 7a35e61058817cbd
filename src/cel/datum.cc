#include "cel/datum.h"

#include "base/encoding.h"
#include "base/text.h"
#include "cel/moment.h"

namespace kfast::cel {
namespace {

Datum schema_mismatch() { return Datum::error("a value does not fit its schema"); }

Datum decode_bytes_field(Workspace& workspace, std::string_view text) {
  // The schema asks for standard base64, but rules get the value through the decoder for URLs.
  if (text.find_first_of("+/") != std::string_view::npos) {
    return Datum::error("rules cannot read base64 that holds '+' or '/'");
  }
  const auto bytes = decode_base64(text);
  return bytes ? workspace.text(Kind::bytes, *bytes) : Datum::unchecked("a value is not base64");
}

Datum from_formatted_string(Workspace& workspace, std::string_view text, const Type& type) {
  workspace.spend_bytes(text.size());
  if (type.kind == Kind::bytes) return decode_bytes_field(workspace, text);
  if (type.kind == Kind::duration) {
    const auto nanos = parse_duration_field(text);
    return nanos ? Datum::of_duration(*nanos) : Datum::unchecked("a value is not a duration");
  }
  const auto moment = Moment::parse(type.is_date ? std::string(text) + "T00:00:00Z" : text);
  return moment ? workspace.box(Kind::timestamp, *moment)
                : Datum::unchecked("a time is not written as in RFC 3339");
}

}  // namespace

Datum Workspace::text(Kind kind, std::string_view text) {
  return spend_bytes(text.size()) ? Datum::of_text(kind, arena_.copy(text)) : over_budget();
}

Datum Workspace::with_children(Kind kind, std::span<const Datum> children, const Type* layout) {
  if (!spend_bytes(children.size_bytes())) return over_budget();
  return Datum::of_children(kind, arena_.copy(children), layout);
}

Datum Workspace::list(std::span<const Datum> items, const Type* layout) {
  return with_children(Kind::list, items, layout);
}

Datum Workspace::map(std::span<const Datum> entries) { return with_children(Kind::map, entries, nullptr); }

Datum Workspace::some(const Datum& value) {
  return value.failed() ? value : with_children(Kind::optional, {&value, 1}, nullptr);
}

Datum from_manifest(Workspace& workspace, const Value& value, const Type& type) {
  if (value.is_null()) return {};
  switch (type.kind) {
    case Kind::boolean:
      return value.is_bool() ? Datum::of_bool(value.is_true()) : schema_mismatch();
    case Kind::integer:
      return value.is_integer() ? Datum::of_integer(value.integer()) : schema_mismatch();
    case Kind::real:
      return value.is_number() ? Datum::of_real(value.number()) : schema_mismatch();
    case Kind::dyn:  // An integer or a string.
      return from_manifest(workspace, value, *plain(value.is_string() ? Kind::string : Kind::integer));
    case Kind::string:
      return value.is_string() ? Datum::of_string(value.text()) : schema_mismatch();
    case Kind::bytes:
    case Kind::duration:
    case Kind::timestamp:
      return value.is_string() ? from_formatted_string(workspace, value.text(), type) : schema_mismatch();
    case Kind::list:
      return value.is_list() ? Datum::of_tree(Kind::list, value, type) : schema_mismatch();
    case Kind::map:
    case Kind::object:
      return value.is_map() ? Datum::of_tree(Kind::map, value, type) : schema_mismatch();
    default:
      return Datum::of_tree(Kind::hidden, value, type);
  }
}

}  // namespace kfast::cel
