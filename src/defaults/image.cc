#include "defaults/image.h"

#include "base/scan.h"
#include "base/text.h"

namespace kfast::defaults {
namespace {

constexpr std::size_t kLongestImagePath = 255;

bool is_lower_hex(std::string_view text, std::size_t size) {
  return text.size() == size &&
         std::ranges::all_of(text, [](char c) { return is_hex_digit(c) && !is_upper(c); });
}

bool is_image_digest(std::string_view digest) {
  const auto [algorithm, hex] = cut(digest, ':');
  return (algorithm == "sha256" && is_lower_hex(hex, 64)) ||
         (algorithm == "sha384" && is_lower_hex(hex, 96)) ||
         (algorithm == "sha512" && is_lower_hex(hex, 128));
}

bool is_in_word(char c) { return is_lower(c) || is_digit(c); }

// Words joined by a slash, a dot, one or two underscores, or dashes.
bool is_image_path(std::string_view path) {
  while (!take_while(path, is_in_word).empty()) {
    if (path.empty()) return true;
    const std::string_view joint = take_while(path, [](char c) { return !is_in_word(c); });
    if (!is_one_of(joint, {"/", ".", "_", "__"}) && joint.find_first_not_of('-') != std::string_view::npos)
      return false;
  }
  return false;
}

// A host name or an IPv6 address in brackets, with an optional port.
bool is_registry(std::string_view host) {
  if (take_prefix(host, "[")) {
    if (take_while(host, [](char c) { return is_hex_digit(c) || c == ':'; }).empty() ||
        !take_prefix(host, "]"))
      return false;
  } else {
    do {
      const std::string_view label = take_while(host, [](char c) { return is_alphanumeric(c) || c == '-'; });
      if (label.empty() || label.front() == '-' || label.back() == '-') return false;
    } while (take_prefix(host, "."));
  }
  if (take_prefix(host, ":") && take_while(host, is_digit).empty()) return false;
  return host.empty();
}

bool is_image_name(std::string_view name) {
  const auto [first, rest] = cut(name, '/');
  if (rest.empty()) return name.size() + std::size("library") <= kLongestImagePath && is_image_path(name);
  const bool names_registry = first == "localhost" || std::ranges::any_of(first, [](char c) {
                                return c == '.' || c == ':' || is_upper(c);
                              });
  if (names_registry && is_registry(first)) return rest.size() <= kLongestImagePath && is_image_path(rest);
  return name.size() <= kLongestImagePath && is_image_path(name);
}

}  // namespace

bool is_latest_image(std::string_view reference) {
  constexpr std::string_view kLatest = ":latest";
  auto [name, digest] = cut(reference, '@');
  const bool has_digest = name.size() != reference.size();
  if (name.ends_with(kLatest)) {
    name.remove_suffix(kLatest.size());
    return is_image_name(name) && (!has_digest || is_image_digest(digest));
  }
  const bool has_tag = contains(name.substr(name.rfind('/') + 1), ":");
  return !has_tag && !has_digest && !is_lower_hex(name, 64) && is_image_name(name);
}

}  // namespace kfast::defaults
