#include "repo/unknown_values.h"

#include <re2/re2.h>

#include "base/encoding.h"
#include "base/names.h"
#include "base/text.h"
#include "repo/stand_ins.h"
#include "validate/encrypted.h"
#include "value/edit.h"

namespace kfast::repo {
namespace {

bool has_variable_within(Value value) {
  return has_variable(value.text()) || std::ranges::any_of(value.items(), has_variable_within) ||
         std::ranges::any_of(value.members(), [](const Member& one) {
           return has_variable(one.name()) || has_variable_within(one.value);
         });
}

bool allows_variables(Value root) {
  constexpr std::string_view kSwitch = "kustomize.toolkit.fluxcd.io/substitute";
  return root["metadata"]["annotations"][kSwitch].text() != "disabled" &&
         root["metadata"]["labels"][kSwitch].text() != "disabled";
}

// A generator has made a Secret of an encrypted file, which Flux decrypts first.
bool has_encoded_ciphertext(Value value) { return has_ciphertext(decode_base64(value.text()).value_or("")); }

bool is_invalid_key(std::string_view map, std::string_view key) {
  if (is_one_of(map, {"data", "stringData", "binaryData"})) return !is_data_key(key);
  return is_one_of(map, {"labels", "annotations", "matchLabels", "nodeSelector", "selector"}) &&
         !holds_in_lower_case(is_qualified_name, key);
}

bool has_character_of_no_name(std::string_view text) {
  return !std::ranges::all_of(text,
                              [](char c) { return is_lower(c) || is_digit(c) || c == '-' || c == '.'; });
}

// To ask whether a field is there is not to read it.
bool reads_field(std::string rule, std::string_view name) {
  static const RE2 kPresenceTest(R"(\bhas\([^()]*\))");
  RE2::GlobalReplace(&rule, kPresenceTest, "");
  // CEL has to spell other names in another way.
  return !std::ranges::all_of(name, is_alphanumeric) || contains(rule, name);
}

Value with_value_at(Arena& arena, Value value, std::span<const std::size_t> route, Value inner) {
  if (route.empty()) return inner.at_offset(value.offset());
  if (value.is_list()) {
    std::vector<Value> items(value.items().begin(), value.items().end());
    items[route[0]] = with_value_at(arena, items[route[0]], route.subspan(1), inner);
    return Value::of_list(arena, items).at_offset(value.offset());
  }
  std::vector<Member> members(value.members().begin(), value.members().end());
  members[route[0]].value = with_value_at(arena, members[route[0]].value, route.subspan(1), inner);
  return Value::of_map(arena, members).at_offset(value.offset());
}

}  // namespace

class UnknownValues::Finder {
 public:
  Finder(UnknownValues& found, Arena& arena, Placeholders& placeholders, const KindSchema* kind,
         bool has_variables, bool is_encrypted)
      : found_(found),
        arena_(arena),
        placeholders_(placeholders),
        kind_(kind),
        has_variables_(has_variables),
        is_encrypted_(is_encrypted) {}

  // `key` and `outer_key` are the last two on the path; `field` is the last that the schema names.
  struct Place {
    const Schema* schema = nullptr;
    std::string_view key;
    std::string_view outer_key;
    std::string_view field;
    std::size_t field_depth = 0;
  };

  Value fill(Value value, const Place& place) {
    const std::size_t first = found_.all.size();
    const Value filled = value.is_map()    ? fill_map(value, place)
                         : value.is_list() ? fill_list(value, place)
                                           : fill_text(value, place);
    if (place.schema != nullptr && found_.all.size() > first) note_rules(*place.schema, first);
    return filled.at_offset(value.offset());
  }

 private:
  Value fill_text(Value value, const Place& place) {
    const bool is_ciphertext =
        is_encrypted_ &&
        (has_ciphertext(value.text()) || (place.outer_key == "data" && has_encoded_ciphertext(value)));
    if (!is_ciphertext && !(has_variables_ && has_variable(value.text()))) return value;
    Unknown unknown{path_, place.key, place.schema,
                    is_ciphertext ? placeholders_.fill_ciphertext() : placeholders_.fill(value.text())};
    unknown.stand_in = first_stand_in(arena_, place.schema, unknown.filled);
    unknown.is_beyond_repair = path_ == "metadata.name" ? has_character_of_no_name(unknown.filled.text)
                                                        : is_invalid_key(place.outer_key, place.key);
    return add(std::move(unknown), place);
  }

  Value add(Unknown unknown, const Place& place) {
    found_.routes_.push_back(route_);
    found_.first_stand_ins_.push_back(unknown.stand_in);
    places_.push_back(place);
    return found_.all.emplace_back(std::move(unknown)).stand_in;
  }

  Value fill_list(Value list, Place place) {
    const std::size_t first = found_.all.size();
    const std::size_t size = path_.size();
    place.schema = place.schema == nullptr ? nullptr : place.schema->items;
    std::vector<Value> items;
    for (const Value item : list.items()) {
      path_ += fmt::format("[{}]", items.size());
      route_.push_back(items.size());
      items.push_back(fill(item, place));
      route_.pop_back();
      path_.resize(size);
    }
    return found_.all.size() == first ? list : Value::of_list(arena_, items);
  }

  Value fill_map(Value map, const Place& place) {
    const std::size_t first = found_.all.size();
    const std::size_t size = path_.size();
    const Value keyed = with_keys_filled(map, place);
    std::vector<Member> members;
    for (const Member& member : keyed.members()) {
      append_key(path_, member.name());
      route_.push_back(members.size());
      members.push_back({member.key, fill(member.value, place_under(place, member.name()))});
      route_.pop_back();
      path_.resize(size);
    }
    return found_.all.size() == first ? map : Value::of_map(arena_, members);
  }

  // First, since a large map is sorted by its keys.
  Value with_keys_filled(Value map, const Place& place) {
    if (!has_variables_ || std::ranges::none_of(map.members(), has_variable, &Member::name)) return map;
    std::map<std::string_view, Member> by_name;
    for (Member member : map.members()) {
      if (has_variable(member.name())) {
        Unknown unknown{.path = path_, .filled = placeholders_.fill(member.name())};
        member.key = Value::of_string(arena_.copy(unknown.filled.text)).at_offset(member.key.offset());
        append_key(unknown.path, member.name());
        add(std::move(unknown), place);
      }
      by_name.emplace(member.name(), member);
    }
    MapBuilder keyed;
    for (const auto& entry : by_name) keyed.add(entry.second.key, entry.second.value);
    return keyed.build(arena_);
  }

  [[nodiscard]] Place place_under(const Place& place, std::string_view key) const {
    Place inner{place.schema == nullptr ? nullptr : place.schema->child(key), key, place.key, place.field,
                place.field_depth};
    if (route_.size() == 1 && key == "metadata" && kind_ != nullptr) inner.schema = kind_->metadata;
    if (place.schema == nullptr || place.schema->properties.find(key) == nullptr) return inner;
    inner.field = key;
    inner.field_depth = route_.size();
    return inner;
  }

  void note_rules(const Schema& schema, std::size_t first) {
    for (const Value rule : schema.definition["x-kubernetes-validations"].items()) {
      const bool reads_one = std::ranges::any_of(std::span(places_).subspan(first), [&](const Place& place) {
        return place.field_depth <= route_.size() ||
               reads_field(std::string(rule["rule"].text()), place.field);
      });
      // Its first line, since findings put it all on one.
      const std::string_view summary =
          trim(cut(trim(rule[trim(rule["message"].text()).empty() ? "rule" : "message"].text()), '\n').first);
      const bool is_quoted = !rule["messageExpression"].exists();
      if (reads_one)
        found_.rules_.push_back(
            {path_,
             std::string(is_quoted ? summary.substr(0, std::min<std::size_t>(summary.find("  "), 80)) : "")});
    }
  }

  UnknownValues& found_;
  Arena& arena_;
  Placeholders& placeholders_;
  const KindSchema* kind_;
  bool has_variables_;
  bool is_encrypted_;
  std::string path_;
  std::vector<std::size_t> route_;
  std::vector<Place> places_;
};

UnknownValues::UnknownValues(Arena& arena, Placeholders& placeholders, const Object& object,
                             const KindSchema* schema)
    : root_(object.root) {
  const bool has_block = is_encrypted(root_);
  if (has_block && (schema == nullptr || !keeps_sops_block(*schema)))
    root_ = with(arena, root_, kSopsKey, {}).at_offset(root_.offset());
  const bool has_variables = has_variable_within(root_) && allows_variables(root_);
  const bool has_ciphertexts =
      has_block || (object.is("", "Secret") &&
                    std::ranges::any_of(root_["data"].members(), has_encoded_ciphertext, &Member::value));
  if (has_ciphertexts || has_variables)
    root_ = Finder(*this, arena, placeholders, schema, has_variables, has_ciphertexts)
                .fill(root_, {schema == nullptr ? nullptr : schema->root});
}

Value UnknownValues::filled_root(Arena& arena) const {
  Value root = root_;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].stand_in != first_stand_ins_[i])
      root = with_value_at(arena, root, routes_[i], all[i].stand_in);
  }
  return root;
}

bool UnknownValues::excuses(const Finding& finding) const {
  const auto is = [&](Rule rule) { return finding.rule == id_of(rule); };
  const bool is_about_key = is(Rule::unknown_field) || is(Rule::deprecated_field) ||
                            is(Rule::deprecated_annotation) || is(Rule::deprecated_label);
  const auto is_on_it = [&](const Unknown& one) {
    return !one.is_beyond_repair && is_field_within(finding.field, one.path) &&
           (!is_about_key || !one.stand_in.exists());
  };
  const auto is_its_failure = [&](const DoubtfulRule& rule) {
    return is_field_within(finding.field, rule.path) && contains(finding.message, rule.summary);
  };
  return std::ranges::any_of(all, is_on_it) ||
         (is(Rule::cel_rule) && std::ranges::any_of(rules_, is_its_failure));
}

bool is_field_within(std::string_view path, std::string_view outer) {
  return path.starts_with(outer) &&
         (outer.empty() || is_one_of(path.substr(outer.size(), 1), {"", ".", "["}));
}

}  // namespace kfast::repo
