#include "validate/custom/cel_schema.h"

#include <array>
#include <set>

#include "base/text.h"

namespace kfast {
namespace {

using cel::Kind;

constexpr std::uint64_t kLongestString = kMaxRequestBytes - 2;
constexpr std::uint64_t kBytesInACharacter = 4;
constexpr std::uint64_t kLongestName = 253;

// The first minor versions whose estimate of cost knows these bounds.
constexpr int kBoundedIntOrStringSince = 34;
constexpr int kBoundedNamesSince = 37;

std::uint64_t bound_or(Value bound, std::uint64_t otherwise) {
  return bound.is_integer()
             ? static_cast<std::uint64_t>(std::clamp<std::int64_t>(bound.integer(), 0, 1LL << 60))
             : otherwise;
}

cel::Type text_type(Kind kind, Value bound, std::uint64_t bytes_each) {
  return {.kind = kind,
          .max_size = bound.is_integer() ? bytes_each * bound_or(bound, 0) : kLongestString,
          .min_json_size = kind == Kind::dyn ? 1U : 2U,
          .is_unbounded = !bound.is_integer()};
}

cel::Type string_type(Value schema) {
  const std::string_view format = schema["format"].text();
  if (format == "byte") return text_type(Kind::bytes, schema["maxLength"], 1);
  if (format == "duration") return {.kind = Kind::duration, .max_size = 32, .min_json_size = 3};
  if (format == "date")
    return {.kind = Kind::timestamp, .is_date = true, .max_size = 12, .min_json_size = 12};
  if (format == "date-time") return {.kind = Kind::timestamp, .max_size = 32, .min_json_size = 21};
  if (schema["maxLength"].is_integer() || schema["enum"].size() == 0)
    return text_type(Kind::string, schema["maxLength"], kBytesInACharacter);
  cel::Type choice{.kind = Kind::string, .min_json_size = 2};
  for (const Value each : schema["enum"].items())
    choice.max_size = std::max<std::uint64_t>(choice.max_size, each.text().size());
  return choice;
}

class TypeMaker {
 public:
  TypeMaker(cel::Types& types, int minor) : types_(types), minor_(minor) {}

  const cel::Type* make(Value schema, bool is_root = false) {
    const std::string_view name = schema["type"].text();
    if (schema["x-kubernetes-int-or-string"].is_true()) {
      const Value bound = minor_ >= kBoundedIntOrStringSince ? schema["maxLength"] : Value();
      return types_.keep(text_type(Kind::dyn, bound, kBytesInACharacter));
    }
    if (name == "string") return types_.keep(string_type(schema));
    if (name == "boolean") return types_.keep({.kind = Kind::boolean, .min_json_size = 4});
    if (name == "integer" || name == "number") {
      return types_.keep({.kind = name == "integer" ? Kind::integer : Kind::real, .min_json_size = 1});
    }
    if (name == "array") return types_.keep(list_type(schema));
    if (name != "object") return cel::plain(Kind::hidden);
    return types_.keep(schema["additionalProperties"].is_map() ? map_type(schema)
                                                               : object_type(schema, is_root));
  }

 private:
  cel::Type list_type(Value schema) {
    cel::Type list{.kind = Kind::list, .element = make(schema["items"]), .min_json_size = 2};
    list.max_size = bound_or(schema["maxItems"], kLongestString / (list.element->min_json_size + 1));
    list.is_unbounded = !schema["maxItems"].is_integer();
    const std::string_view order = schema["x-kubernetes-list-type"].text();
    if (order == "set") list.order = cel::Type::Order::set;
    if (order == "map") list.order = cel::Type::Order::keyed;
    list.list_keys = schema["x-kubernetes-list-map-keys"].items();
    return list;
  }

  cel::Type map_type(Value schema) {
    const cel::Type* values = make(schema["additionalProperties"]);
    return {.kind = Kind::map,
            .element = values,
            .key = cel::plain(Kind::string),
            .max_size = bound_or(schema["maxProperties"], kLongestString / (values->min_json_size + 6)),
            .min_json_size = 2,
            .is_unbounded = !schema["maxProperties"].is_integer()};
  }

  // A schema that lists all of these is taken as it is.
  static bool lists_resource_fields(Value properties) {
    const auto is_string = [](Value schema) { return schema["type"].text() == "string"; };
    const Value in_metadata = properties["metadata"]["properties"];
    return is_string(properties["apiVersion"]) && is_string(properties["kind"]) &&
           properties["metadata"]["type"].text() == "object" && is_string(in_metadata["name"]) &&
           is_string(in_metadata["generateName"]);
  }

  // Rules see a resource's own fields whether or not its schema lists them, but of the metadata only the
  // names.
  void add_resource_fields(cel::Type& object, Value properties, bool is_root) {
    const bool is_listed = lists_resource_fields(properties);
    const auto text = [&](Value schema) {
      const cel::Type type = string_type(is_listed ? schema : Value());
      return types_.keep(type.kind == Kind::string ? type : text_type(Kind::string, Value(), 1));
    };
    cel::Type metadata{.kind = Kind::object,
                       .properties = {{"generateName", text({})}, {"name", text({})}},
                       .min_json_size = 2};
    if (is_listed) metadata = object_type(properties["metadata"], false);
    metadata.is_incomplete = is_root;
    if (minor_ >= kBoundedNamesSince) bound_names(metadata, properties["metadata"]["properties"]);
    object.properties = {{"apiVersion", text(properties["apiVersion"])},
                         {"kind", text(properties["kind"])},
                         {"metadata", types_.keep(std::move(metadata))}};
  }

  // No such server was at hand, so this takes the least that it may reckon with.
  void bound_names(cel::Type& metadata, Value declared) {
    for (auto& [name, type] : metadata.properties) {
      if (!is_one_of(name, {"name", "generateName"})) continue;
      cel::Type bounded = *type;
      bounded.max_size = std::min(kLongestName, string_type(declared[name]).max_size);
      bounded.is_unbounded = false;
      type = types_.keep(std::move(bounded));
    }
  }

  cel::Type object_type(Value schema, bool is_root) {
    cel::Type object{.kind = Kind::object, .min_json_size = 2};
    object.is_unbounded = schema["additionalProperties"].is_set() && !schema["maxProperties"].is_integer();
    const Value properties = schema["properties"];
    const bool is_resource = is_root || schema["x-kubernetes-embedded-resource"].is_true();
    const auto is_own = [&](std::string_view name) {
      return is_resource && is_one_of(name, {"apiVersion", "kind", "metadata"});
    };
    if (is_resource) add_resource_fields(object, properties, is_root);
    for (const Member& member : properties.members()) {
      if (!is_own(member.name()))
        object.properties.push_back({std::string(member.name()), make(member.value)});
    }
    std::ranges::sort(object.properties, {}, &cel::Type::Property::name);
    std::set<std::string_view> required;
    for (const Value name : schema["required"].items()) required.insert(name.text());
    for (const std::string_view name : required) {
      const cel::Type* type = object.property(name);
      const bool has_default =
          properties[name]["default"].is_set() && (!is_own(name) || lists_resource_fields(properties));
      if (type != nullptr && type->is_visible() && !has_default)
        object.min_json_size += name.size() + type->min_json_size + 4;
    }
    return object;
  }

  cel::Types& types_;
  int minor_;
};

// Takes `.key` or `['key']` from the start of the path.
std::optional<std::string> take_path_key(std::string_view& path) {
  if (path.starts_with('.') && path.size() > 1) {
    const std::string_view key = path.substr(1, path.find_first_of(".[]", 2) - 1);
    path.remove_prefix(key.size() + 1);
    return std::string(key);
  }
  if (!path.starts_with("['")) return std::nullopt;
  std::string key;
  for (path.remove_prefix(2); path.size() > 2 && path[0] != '\''; path.remove_prefix(1)) {
    if (path[0] == '\\' && !contains("abfnrtv'\\", path.substr(1, 1))) return std::nullopt;
    if (path[0] == '\\') path.remove_prefix(1);
    key += path[0];
  }
  if (!path.starts_with("']")) return std::nullopt;
  path.remove_prefix(2);
  return key;
}

}  // namespace

bool has_cel_rules(Value schema) {
  if (!schema.is_map()) return false;
  return schema[kCelRulesKey].size() > 0 || has_cel_rules(schema["items"]) ||
         has_cel_rules(schema["additionalProperties"]) ||
         std::ranges::any_of(schema["properties"].members(),
                             [](const Member& each) { return has_cel_rules(each.value); });
}

const cel::Type* cel_type_of_resource(Value schema, cel::Types& types, int minor) {
  return TypeMaker(types, minor).make(schema, true);
}

const cel::Type* cel_type_of_field(Value schema, cel::Types& types, int minor) {
  return TypeMaker(types, minor).make(schema);
}

cel::Compiled<cel::Program> compile_for_rule(std::string_view source, Value rule, const cel::Type* self,
                                             cel::Types& types, int minor) {
  const cel::Type* old_self = rule["optionalOldSelf"].is_true() ? types.optional_of(self) : self;
  const std::array<cel::Variable, 2> variables = {{{"self", self}, {"oldSelf", old_self}}};
  return cel::Program::compile(source, {.variables = variables, .minor_version = minor});
}

Result<std::vector<std::string>> parse_field_path(std::string_view path, Value schema) {
  std::vector<std::string> keys;
  while (!path.empty()) {
    std::optional<std::string> key = take_path_key(path);
    if (!key) return fail("must be made of steps such as .name and ['name']");
    schema = schema["properties"].size() > 0 ? schema["properties"][*key] : schema["additionalProperties"];
    if (!schema.is_set())
      return fail("names '{}', which the schema does not have there", shortened(*key, 60));
    keys.push_back(std::move(*key));
  }
  return keys;
}

}  // namespace kfast
