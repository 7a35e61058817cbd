#include "cel/library.h"

#include <array>

#include "base/result.h"
#include "base/scan.h"
#include "base/text.h"

namespace kfast::cel {
namespace {

// In the order of Kind.
constexpr auto kSignatureWords = std::to_array<std::string_view>(
    {"null", "bool", "int", "uint", "double", "string", "bytes", "list", "map", "timestamp", "duration",
     "type", "optional", "url", "ip", "cidr", "quantity", "semver", "format"});

void skip_punctuation(std::string_view& text) { take_all_of(text, " .,()<>"); }

}  // namespace

const Library& Library::standard() {
  static const Library kStandard = [] {
    Library library;
    for (const auto add_part :
         {add_operators, add_conversions, add_time_functions, add_optional_functions, add_string_functions,
          add_list_functions, add_pattern_functions, add_url_functions, add_network_functions,
          add_quantity_functions, add_format_functions, add_semver_functions, add_patch_functions}) {
      add_part(library);
    }
    return library;
  }();
  return kStandard;
}

std::span<const Overload> Library::find(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? std::span<const Overload>() : found->second;
}

const Type* Library::read_type(std::string_view& text) {
  skip_punctuation(text);
  const std::string_view word = take_while(text, is_letter);
  skip_punctuation(text);
  if (word == "A" || word == "B")
    return types_.keep({.kind = Kind::variable, .variable = word == "A" ? 0U : 1U});
  if (word == "dyn") return plain(Kind::dyn);
  if (word == "list") return types_.list_of(read_type(text));
  if (word == "optional") return types_.optional_of(read_type(text));
  if (word == "map") {
    const Type* key = read_type(text);
    return types_.map_of(key, read_type(text));
  }
  return plain(static_cast<Kind>(std::ranges::find(kSignatureWords, word) - kSignatureWords.begin()));
}

void Library::add(std::string_view name, std::string_view signature, Implementation run, int since) {
  Overload overload{.is_method = !signature.starts_with('('), .run = run, .since = since};
  while (!signature.empty()) overload.parameters.push_back(read_type(signature));
  overload.result = overload.parameters.back();
  overload.parameters.pop_back();
  functions_[std::string(name)].push_back(std::move(overload));
}

void Library::add_each(std::string_view types, std::string_view name, std::string_view signature,
                       Implementation run, int since) {
  for (const std::string_view type : split(types, ' ')) {
    std::string filled(signature);
    replace_all(filled, "#", type);
    add(name, filled, run, since);
  }
}

Datum not_a(const Call& call, std::string_view text, std::string_view what) {
  return call.workspace.error(fmt::format("{} is not {}", in_quotes(text), what));
}

}  // namespace kfast::cel
