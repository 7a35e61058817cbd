#include "defaults/custom.h"

#include "defaults/shape.h"
#include "value/edit.h"

namespace kfast {
namespace custom {
namespace {

bool is_zero_value(Value value) {
  return value.is_string() ? value.text().empty()
                           : value.size() == 0 && !value.is_number() && !value.is_bool();
}

// Metadata passes through the server's own type, which keeps no empty or unknown fields.
Value stored_metadata(Arena& arena, Value metadata, const Schema* type) {
  if (metadata.is_null()) return Value::empty_map();
  if (!metadata.is_map()) return metadata;
  MapBuilder kept;
  for (const auto& [key, value] : metadata.members()) {
    const bool is_known = type == nullptr || type->properties.empty() || type->child(key.text()) != nullptr;
    if (is_known && !is_zero_value(value)) kept.add(key, with_nulls_as_text(arena, value));
  }
  return kept.build(arena).at_offset(metadata.offset());
}

// Most of an object stays as it is, so a list or map is copied only from its first change on.
template <class Element>
class LazyCopy {
 public:
  explicit LazyCopy(std::span<const Element> original) : original_(original) {}

  [[nodiscard]] bool is_changed() const { return is_changed_; }
  [[nodiscard]] const std::vector<Element>& elements() const { return copy_; }

  void keep(const Element& element) {
    if (is_changed_) copy_.push_back(element);
    ++seen_;
  }
  void drop() {
    if (!std::exchange(is_changed_, true)) copy_.assign(original_.begin(), original_.begin() + seen_);
  }
  void put(const Element& element) {
    drop();
    copy_.push_back(element);
  }

 private:
  std::span<const Element> original_;
  std::ptrdiff_t seen_ = 0;
  bool is_changed_ = false;
  std::vector<Element> copy_;
};

class Storer {
 public:
  Storer(Arena& arena, const Schema* metadata) : arena_(arena), metadata_(metadata) {}

  Stored run(Value object, const Shape& shape) && {
    result_.object = object.is_map() ? changed_map(object, shape).value_or(object) : object;
    return result_;
  }

 private:
  // What takes the place of `value`, or nothing if it stays.
  std::optional<Value> changed(Value value, const Shape& shape) {
    if (open_defaults_ > 0) ++default_values_;
    if (shape.is_opaque()) return std::nullopt;
    if (value.is_list()) return changed_list(value, shape.item());
    if (!value.is_map()) return std::nullopt;
    result_.embeds_resources = result_.embeds_resources || shape.is_resource;
    return changed_map(value, shape);
  }

  std::optional<Value> changed_list(Value list, const Shape& shape) {
    LazyCopy<Value> items(list.items());
    for (const Value item : list.items()) {
      const bool takes_default = is_unwanted_null(item, shape) && shape.schema->default_value.exists();
      const std::optional<Value> other = takes_default ? default_of(shape) : changed(item, shape);
      other ? items.put(*other) : items.keep(item);
    }
    if (!items.is_changed()) return std::nullopt;
    return Value::of_list(arena_, items.elements()).at_offset(list.offset());
  }

  std::optional<Value> changed_map(Value map, const Shape& shape) {
    LazyCopy<Member> members(map.members());
    for (const Member& member : map.members()) {
      const std::optional<Value> other = changed_member(member, shape);
      if (!other) {
        members.keep(member);
      } else if (other->exists()) {
        members.put({member.key, *other});
      } else {
        members.drop();
      }
    }
    if (shape.schema != nullptr) add_defaults(map, shape, members);
    if (!members.is_changed()) return std::nullopt;
    return Value::of_map(arena_, members.elements()).at_offset(map.offset());
  }

  // An absent value if the member goes.
  std::optional<Value> changed_member(const Member& member, const Shape& parent) {
    const std::optional<Shape> shape = parent.member(member.name());
    if (!shape) {
      result_.lost_fields = true;
      return Value();
    }
    if (is_unwanted_null(member.value, *shape)) return default_of(*shape);
    const std::optional<Value> other = changed(member.value, *shape);
    if (!parent.is_resource || member.name() != "metadata") return other;
    // A default takes the place of an empty field that has gone.
    const Value metadata = stored_metadata(arena_, other.value_or(member.value), metadata_);
    return changed(metadata, *shape).value_or(metadata);
  }

  void add_defaults(Value map, const Shape& shape, LazyCopy<Member>& members) {
    for (const Property* property : shape.schema->defaulted) {
      if (map[property->name].exists()) continue;
      const Value value = default_of(shape.member(property->name).value_or(Shape()));
      if (value.exists()) members.put({Value::of_string(property->name), value});
    }
  }

  static bool is_unwanted_null(Value value, const Shape& shape) {
    return value.is_null() && shape.schema != nullptr && !shape.schema->is_nullable;
  }

  // With the defaults inside it. Absent if there is none.
  Value default_of(const Shape& shape) {
    if (shape.schema == nullptr) return {};
    const Value value = shape.schema->default_value;
    if (default_values_ > kMaxDefaultValues) {
      result_.has_too_many_defaults = true;
      return value;
    }
    ++open_defaults_;
    const std::optional<Value> completed = changed(value, shape);
    --open_defaults_;
    return completed.value_or(value);
  }

  Arena& arena_;
  const Schema* metadata_;
  Stored result_;
  int open_defaults_ = 0;
  std::size_t default_values_ = 0;
};

}  // namespace

Stored store(Arena& arena, Value object, const KindSchema& schema) {
  return Storer(arena, schema.metadata).run(object, Shape::of_kind(schema));
}

}  // namespace custom

Value as_stored(Arena& arena, Value object, const KindSchema& schema) {
  return custom::store(arena, object, schema).object;
}

}  // namespace kfast
