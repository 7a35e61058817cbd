#pragma once

#include <initializer_list>
#include <string_view>

#include "base/names.h"
#include "base/text.h"
#include "validate/field.h"
#include "value/quantities.h"

// The small checks that rules are made of. Each says whether the field passed. A check of a value
// passes a field that is unset; `require` it first if it must be there.
namespace kfast::rules {

/// A shape of text, and how to explain it.
struct TextRule {
  bool (*holds)(std::string_view);
  std::string_view demand;  ///< Completes "must be ...".
};

constexpr TextRule kDnsLabel{is_dns_label, "at most 63 lower-case letters, digits and inner dashes"};
constexpr TextRule kDns1035Label{
    is_dns_1035_label, "at most 63 lower-case letters, digits and inner dashes, with a letter first"};
constexpr TextRule kDnsSubdomain{is_dns_subdomain,
                                 "at most 253 lower-case letters, digits, and inner dashes and dots"};
constexpr TextRule kQualifiedName{
    is_qualified_name,
    "at most 63 letters, digits and inner '-', '_' or '.', after an optional DNS name and '/'"};
constexpr TextRule kLabelValue{is_label_value, "at most 63 letters, digits and inner '-', '_' or '.'"};
constexpr TextRule kDataKey{is_data_key,
                            "at most 253 letters, digits, '-', '_' or '.', and not '.' or start with '..'"};
constexpr TextRule kSignerName{is_signer_name, "a domain and a name, such as example.com/signer"};
constexpr TextRule kDriverName{is_driver_name, "at most 63 letters, digits, and inner dashes and dots"};
constexpr TextRule kKindName{is_kind_name,
                             "at most 63 letters, digits and inner dashes, with a letter first"};
constexpr TextRule kPathSegment{is_path_segment, "free of '/' and '%', and not '.' or '..'"};

/// Between its first and last visible characters.
inline bool has_line_break(std::string_view text) {
  return trim(text).find_first_of("\r\n") != std::string_view::npos;
}

/// Set, and not an empty string or list. An empty map passes.
bool require(const Field& field);

/// Not set. `circumstance` completes "is not allowed ...".
bool forbid(const Field& field, std::string_view circumstance);

/// For text that the server cannot tell from unset when it is empty.
bool check_text(const Field& field, const TextRule& rule);

/// For text that is judged even when it is empty or unset, and for the keys of maps.
bool check_text(const Field& field, std::string_view text, const TextRule& rule);

/// Passes empty text, which the server takes as unset.
bool check_one_of(const Field& field, std::initializer_list<std::string_view> choices);

/// Judges `text`, even if it is empty.
bool check_one_of(const Field& field, std::string_view text, std::initializer_list<std::string_view> choices);

/// For the few fields where the server tells empty text from none: these judge all that is set.
bool check_text_if_set(const Field& field, const TextRule& rule);
bool check_one_of_if_set(const Field& field, std::initializer_list<std::string_view> choices);

/// `require`, and then `check_text`.
bool require_text(const Field& field, const TextRule& rule);

bool check_most_bytes(const Field& field, std::size_t most);

bool check_one_line(const Field& field);
/// For a list or a map.
bool check_most_items(const Field& field, std::size_t most);

bool check_range(const Field& field, std::int64_t lowest, std::int64_t highest);
bool check_at_least(const Field& field, std::int64_t lowest);

}  // namespace kfast::rules
