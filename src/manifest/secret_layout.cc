#include "manifest/secret_layout.h"

#include "base/names.h"
#include "base/text.h"
#include "manifest/metadata.h"

namespace kfast {
namespace {

// A name, right or wrong, that no second word has run into.
bool is_one_word(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || contains("-_./", {&c, 1}); });
}

// Other tools, too, keep a copy of the manifest in an annotation.
bool may_copy_a_secret(std::string_view annotation) {
  for (std::size_t at = 0; (at = annotation.find("data", at)) != std::string_view::npos; ++at) {
    const bool is_key = is_one_of(annotation.substr(at + 4, 1), {":", "\"", "'", "\\"});
    if (is_key && (at == 0 || !is_alphanumeric(annotation[at - 1]))) return true;
  }
  return contains(annotation, "stringData");
}

}  // namespace

SecretPlace::SecretPlace(Value manifest) {
  for (const std::string_view map : {"labels", "annotations"}) {
    for (const std::string_view key : {"data", "stringData"}) {
      const Value value = manifest["metadata"][map][key];
      has_slipped_data_ = has_slipped_data_ || (value.exists() && value.text().empty());
    }
  }
}

SecretPlace SecretPlace::as(Role role) const {
  SecretPlace place = *this;
  place.role_ = role;
  return place;
}

SecretPlace SecretPlace::under(std::string_view key) const {
  return as(shows_key(key) ? role_under(key) : Role::hidden);
}

SecretPlace::Role SecretPlace::role_under(std::string_view key) const {
  using enum Role;
  switch (role_) {
    case secret:
      if (is_one_of(key, {"apiVersion", "kind", "type"})) return word;
      if (is_one_of(key, {"data", "stringData"})) return data;
      return key == "metadata" ? metadata : key == "immutable" ? flag : hidden;
    case metadata:
      if (is_one_of(key, {"name", "generateName", "namespace", "uid", "resourceVersion", "selfLink"}))
        return word;
      if (is_one_of(key, {"creationTimestamp", "deletionTimestamp"})) return time;
      if (is_one_of(key, {"generation", "deletionGracePeriodSeconds"})) return number;
      if (is_one_of(key, {"ownerReferences", "managedFields"})) return records;
      return key == "labels"        ? labels
             : key == "annotations" ? annotations
             : key == "finalizers"  ? words
                                    : hidden;
    case record:
      if (is_one_of(key, {"apiVersion", "kind", "name", "uid", "manager", "operation", "subresource", "time",
                          "fieldsType"}))
        return text;
      if (is_one_of(key, {"controller", "blockOwnerDeletion"})) return flag;
      return key == "fieldsV1" ? field_set : hidden;
    case labels:
      return has_slipped_data_ ? hidden : word;
    case annotations:
      return key == kLastApplied || has_slipped_data_ ? hidden : annotation;
    case field_set:
      return field_set;
    default:
      return hidden;
  }
}

SecretPlace SecretPlace::item() const {
  return as(role_ == Role::words ? Role::word : role_ == Role::records ? Role::record : Role::hidden);
}

bool SecretPlace::shows(Value value) const {
  using enum Role;
  if (value.is_null()) return role_ != hidden;
  switch (role_) {
    case words:
    case records:
      return value.is_list();
    case word:
      return value.is_string() && is_one_word(value.text());
    case text:
      return value.is_string();
    case time:
      return value.is_string() && contains(value.text(), ":") &&
             value.text().find_first_not_of("0123456789-+:.TZ") == std::string_view::npos;
    case annotation:
      return value.is_string() && !may_copy_a_secret(value.text());
    case number:
      return value.is_integer();
    case flag:
      return value.is_bool();
    case hidden:
      return false;
    default:
      return value.is_map();
  }
}

bool SecretPlace::shows_key(std::string_view key) const {
  using enum Role;
  switch (role_) {
    case secret:
    case metadata:
    case data:
    case record:
      return is_data_key(key);
    case labels:
    case annotations:
      return holds_in_lower_case(is_qualified_name, key);
    case field_set:
      return key == "." || key.starts_with("k:{") || key.starts_with("v:\"") ||
             (key.starts_with("f:") && is_one_word(key.substr(2)));
    default:
      return false;
  }
}

}  // namespace kfast
