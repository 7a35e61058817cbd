#include "base/names.h"

#include <array>

#include "base/pieces.h"
#include "base/text.h"

namespace kfast {
namespace {

enum CharacterClass : std::uint8_t {
  kDnsEdge = 1,
  kDnsInner = 2,
  kSubdomainInner = 4,
  kLabelEdge = 8,
  kLabelInner = 16,
  kNotDot = 32,
};

constexpr std::array<std::uint8_t, 256> kCharacterClasses = [] {
  std::array<std::uint8_t, 256> table{};
  for (char c = 0; c < 127; ++c) {
    if (is_upper(c)) table[c] = kLabelEdge | kLabelInner | kNotDot;
    if (is_lower(c) || is_digit(c)) table[c] = 0xff;
  }
  table['-'] = kDnsInner | kSubdomainInner | kLabelInner | kNotDot;
  table['.'] = kSubdomainInner | kLabelInner;
  table['_'] = kLabelInner | kNotDot;
  return table;
}();

unsigned classes_of(char c) { return kCharacterClasses[static_cast<unsigned char>(c)]; }

// The classes that every character is in. No branch per character, since nearly all names are good.
unsigned common_classes(std::string_view text) {
  unsigned common = 0xff;
  for (const char c : text) common &= classes_of(c);
  return common;
}

bool has_edges(std::string_view text, std::size_t longest, CharacterClass edge) {
  return !text.empty() && text.size() <= longest &&
         (classes_of(text.front()) & classes_of(text.back()) & edge) != 0;
}

}  // namespace

bool is_dns_label(std::string_view text) {
  return has_edges(text, 63, kDnsEdge) && (common_classes(text) & kDnsInner) != 0;
}

bool is_dns_1035_label(std::string_view text) { return is_dns_label(text) && is_lower(text[0]); }

bool is_dns_subdomain(std::string_view text) {
  const unsigned common = common_classes(text);
  if (!has_edges(text, 253, kDnsEdge) || (common & kSubdomainInner) == 0) return false;
  if ((common & kNotDot) != 0) return true;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == '.' && (classes_of(text[i - 1]) & classes_of(text[i + 1]) & kDnsEdge) == 0) return false;
  }
  return true;
}

bool is_lower_case_word(std::string_view text) {
  const auto fits = [](char c) { return is_lower(c) || is_digit(c) || c == '-' || c == '_'; };
  return has_edges(text, text.size(), kDnsEdge) && std::ranges::all_of(text, fits);
}

bool is_qualified_name(std::string_view text) {
  // Most keys with a prefix have that of the recommended labels, which is known to be valid.
  constexpr std::string_view kCommonPrefix = "app.kubernetes.io/";
  if (text.starts_with(kCommonPrefix)) {
    text.remove_prefix(kCommonPrefix.size());
  } else if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    if (!is_dns_subdomain(text.substr(0, slash))) return false;
    text.remove_prefix(slash + 1);
  }
  return !text.empty() && is_label_value(text);
}

bool is_label_value(std::string_view text) {
  return text.empty() || (has_edges(text, 63, kLabelEdge) && (common_classes(text) & kLabelInner) != 0);
}

bool is_path_segment(std::string_view text) {
  return text != "." && text != ".." && text.find_first_of("/%") == std::string_view::npos;
}

bool is_data_key(std::string_view text) {
  const auto fits = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; };
  return !text.empty() && text.size() <= 253 && text != "." && !text.starts_with("..") &&
         std::ranges::all_of(text, fits);
}

bool is_driver_name(std::string_view text) {
  return text.size() <= 63 && holds_in_lower_case(is_dns_subdomain, text);
}

bool is_kind_name(std::string_view text) { return holds_in_lower_case(is_dns_1035_label, text); }

bool is_domain_and_path(std::string_view text) {
  const auto [domain, path] = cut(text, '/');
  const auto fits = [](char c) { return is_alphanumeric(c) || contains("/-._~%!$&'()*+,;=:", {&c, 1}); };
  return is_dns_subdomain(domain) && !path.empty() && std::ranges::all_of(path, fits);
}

bool is_signer_name(std::string_view text) {
  constexpr std::size_t kLongestDomain = 253;
  constexpr std::size_t kLongestSigner = 571;
  const auto [domain, path] = cut(text, '/');
  for (const std::string_view label : Pieces(domain, '.')) {
    if (!is_dns_label(label)) return false;
  }
  for (const std::string_view word : Pieces(path, '.')) {
    if (!is_dns_subdomain(word)) return false;
  }
  return contains(domain, ".") && domain.size() <= kLongestDomain && text.size() <= kLongestSigner;
}

bool holds_in_lower_case(NameShape holds, std::string_view text) {
  if (holds(text)) return true;
  std::array<char, 253 + 1 + 63> lower;  // The longest qualified name.
  if (text.size() > lower.size()) return false;
  std::ranges::transform(text, lower.begin(),
                         [](char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; });
  return holds({lower.data(), text.size()});
}

bool holds_with_ending(NameShape holds, std::string_view text, std::string_view ending) {
  std::array<char, 256> name;
  if (text.size() + ending.size() > name.size()) return holds(std::string(text).append(ending));
  ending.copy(name.data() + text.copy(name.data(), text.size()), ending.size());
  return holds({name.data(), text.size() + ending.size()});
}

bool holds_as_prefix(NameShape holds, std::string_view text) {
  const bool has_dash = text.size() > 1 && text.ends_with('-');
  return has_dash ? holds_with_ending(holds, text.substr(0, text.size() - 2), "a") : holds(text);
}

}  // namespace kfast
