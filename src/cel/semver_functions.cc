#include <charconv>

#include "base/text.h"
#include "cel/library.h"
#include "cel/semver.h"

namespace kfast::cel {
namespace {

using Identifiers = std::vector<std::string_view>;

bool is_numeric(std::string_view part) { return std::ranges::all_of(part, is_digit); }

std::optional<std::uint64_t> version_number(std::string_view part) {
  std::uint64_t number = 0;
  if (!is_numeric(part) || (part.size() > 1 && part[0] == '0')) return std::nullopt;
  if (std::from_chars(part.data(), part.data() + part.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

bool are_identifiers(std::string_view text, bool numbers_are_strict) {
  const auto is_identifier = [&](std::string_view part) {
    if (part.empty() || (numbers_are_strict && is_numeric(part))) return version_number(part).has_value();
    return std::ranges::all_of(part, [](char c) { return is_alphanumeric(c) || c == '-'; });
  };
  return !text.empty() && std::ranges::all_of(split(text, '.'), is_identifier);
}

// The three numbers, and the identifiers of the pre-release.
std::pair<Identifiers, Identifiers> version_parts(std::string_view text) {
  const auto [numbers, pre_release] = cut(cut(text, '+').first, '-');
  return {split(numbers, '.'), split(pre_release, '.')};
}

// `v1.02` becomes `1.2.0`.
std::string normalized_version(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  std::string result;
  for (int place = 0; place < 3; ++place) {
    std::string_view part = place < 2 ? cut(text, '.').first : text;
    const bool is_last = part.size() == text.size();
    while (part.size() > 1 && part[0] == '0' && is_digit(part[1])) part.remove_prefix(1);
    result.append(place == 0 ? "" : ".").append(part);
    // A version that stops short may have no pre-release.
    if (is_last && place < 2 && !is_numeric(part)) return {};
    text = is_last ? "0" : cut(text, '.').second;
  }
  return result;
}

// A version is kept as its text.
Datum version_from_text(const Call& call) {
  call.workspace.spend(call[0].size());
  const bool normalizes = call.arguments.size() > 1 && call[1].is_true();
  const std::string text = normalizes ? normalized_version(call.text(0)) : std::string(call.text(0));
  return is_version(text) ? call.workspace.text(Kind::semver, text)
                          : not_a(call, call.text(0), "a semantic version");
}

template <std::size_t kPlace>
Datum number_in_version(const Call& call) {
  return Datum::of_size(version_number(version_parts(call.text(0)).first[kPlace]).value_or(0));
}

std::strong_ordering compare_identifier_lists(const Identifiers& left, const Identifiers& right) {
  return std::lexicographical_compare_three_way(
      left.begin(), left.end(), right.begin(), right.end(), [](std::string_view a, std::string_view b) {
        if (is_numeric(a) != is_numeric(b)) return is_numeric(b) <=> is_numeric(a);
        return is_numeric(a) && a.size() != b.size() ? a.size() <=> b.size() : a <=> b;
      });
}

}  // namespace

bool is_version(std::string_view text) {
  const auto [release, build] = cut(text, '+');
  if (release != text && !are_identifiers(build, false)) return false;
  if (contains(release, "-") && !are_identifiers(cut(release, '-').second, true)) return false;
  const Identifiers numbers = version_parts(text).first;
  return numbers.size() == 3 &&
         std::ranges::all_of(numbers, [](std::string_view part) { return version_number(part).has_value(); });
}

std::strong_ordering compare_versions(std::string_view left, std::string_view right) {
  const auto [left_numbers, left_pre] = version_parts(left);
  const auto [right_numbers, right_pre] = version_parts(right);
  if (left_numbers != right_numbers) return compare_identifier_lists(left_numbers, right_numbers);
  if (left_pre.empty() || right_pre.empty()) return left_pre.empty() <=> right_pre.empty();
  return compare_identifier_lists(left_pre, right_pre);
}

void add_semver_functions(Library& library) {
  constexpr int kSince = 34;
  library.add_each("string string,bool", "semver", "(#) semver", version_from_text, kSince);
  library.add_each(
      "string string,bool", "isSemver", "(#) bool",
      [](const Call& call) { return Datum::of_bool(!version_from_text(call).failed()); }, kSince);
  library.add("major", "semver.() int", number_in_version<0>, kSince);
  library.add("minor", "semver.() int", number_in_version<1>, kSince);
  library.add("patch", "semver.() int", number_in_version<2>, kSince);
  add_comparing_methods(library, "semver", kSince);
}

}  // namespace kfast::cel
