#include "cel/type.h"

#include <array>

#include "base/text.h"

namespace kfast::cel {
namespace {

constexpr std::array<std::string_view, static_cast<std::size_t>(Kind::unchecked) + 1> kKindNames = {
    "null_type",
    "bool",
    "int",
    "uint",
    "double",
    "string",
    "bytes",
    "list",
    "map",
    "google.protobuf.Timestamp",
    "google.protobuf.Duration",
    "type",
    "optional_type",
    "kubernetes.URL",
    "net.IP",
    "net.CIDR",
    "kubernetes.Quantity",
    "kubernetes.Semver",
    "kubernetes.NamedFormat",
    "hidden",
    "object",
    "object",
    "dyn",
    "dyn",
    "error",
    "unchecked"};

struct PropertyEscape {
  std::string_view written;
  std::string_view spelt;
};
constexpr std::array<PropertyEscape, 4> kPropertyEscapes = {
    {{"__", "__underscores__"}, {".", "__dot__"}, {"-", "__dash__"}, {"/", "__slash__"}}};

using Spelling = std::string_view PropertyEscape::*;

std::string respell(std::string_view text, Spelling from, Spelling to) {
  std::string result;
  while (!text.empty()) {
    const auto* escape = std::ranges::find_if(
        kPropertyEscapes, [&](const PropertyEscape& each) { return text.starts_with(each.*from); });
    const bool found = escape != kPropertyEscapes.end();
    result += found ? escape->*to : text.substr(0, 1);
    text.remove_prefix(found ? (escape->*from).size() : 1);
  }
  return result;
}

}  // namespace

std::string_view name_of(Kind kind) { return kKindNames[static_cast<std::size_t>(kind)]; }

const Type* Type::property(std::string_view wanted) const {
  const auto found = std::lower_bound(properties.begin(), properties.end(), wanted,
                                      [](const Property& each, std::string_view n) { return each.name < n; });
  return found != properties.end() && found->name == wanted ? found->type : nullptr;
}

const Type* plain(Kind kind) {
  static const auto kTypes = [] {
    std::array<Type, kKindNames.size()> types;
    for (std::size_t i = 0; i < types.size(); ++i) types[i].kind = static_cast<Kind>(i);
    return types;
  }();
  return &kTypes[static_cast<std::size_t>(kind)];
}

std::string to_string(const Type& type) {
  if (!type.name.empty()) return type.name;
  std::string name(name_of(type.kind));
  if (type.element == nullptr) return name;
  return name + "(" + (type.key ? to_string(*type.key) + ", " : "") + to_string(*type.element) + ")";
}

bool is_reserved_word(std::string_view word) {
  return is_one_of(word, {"true",     "false",   "null",      "in",       "as",  "break",  "const",
                          "continue", "else",    "for",       "function", "if",  "import", "let",
                          "loop",     "package", "namespace", "return",   "var", "void",   "while"});
}

std::optional<std::string> escape_property(std::string_view name) {
  const auto can_be_spelt = [](char c) { return is_alphanumeric(c) || contains("_.-/", {&c, 1}); };
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, can_be_spelt)) return std::nullopt;
  if (is_reserved_word(name)) return "__" + std::string(name) + "__";
  return respell(name, &PropertyEscape::written, &PropertyEscape::spelt);
}

std::string unescape_property(std::string_view spelling) {
  if (spelling.size() > 4 && spelling.starts_with("__") && spelling.ends_with("__")) {
    const std::string_view word = spelling.substr(2, spelling.size() - 4);
    if (is_reserved_word(word)) return std::string(word);
  }
  return respell(spelling, &PropertyEscape::spelt, &PropertyEscape::written);
}

}  // namespace kfast::cel
