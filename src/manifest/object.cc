#include "manifest/object.h"

#include <fmt/core.h>

#include "base/text.h"
#include "manifest/secrets.h"

namespace kfast {
namespace {

// The member that the path starts with. The server writes keys that hold dots without brackets too,
// so the longest key that fits is taken.
const Member* take_member(Value map, std::string_view& path) {
  const bool is_bracketed = path.starts_with('[');
  const std::string_view rest = path.substr(is_bracketed || path.starts_with('.') ? 1 : 0);
  const std::string_view ends = is_bracketed ? "]" : ".[";
  for (std::size_t size = rest.size(); size > 0; --size) {
    if (size < rest.size() && ends.find(rest[size]) == std::string_view::npos) continue;
    if (const Member* member = map.find(rest.substr(0, size))) {
      path = rest.substr(std::min(size + (is_bracketed ? 1 : 0), rest.size()));
      return member;
    }
  }
  return nullptr;
}

}  // namespace

std::string_view Object::group() const {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

std::string_view Object::shown(std::string_view identifier) const {
  return may_be_secret() ? secret_name_or_mask(identifier) : identifier;
}

std::uint32_t Object::offset() const {
  std::uint32_t first = kNoOffset;
  for (const Member& member : root.members()) {
    // Keys that came through `<<` stand earlier in the file.
    if (member.key.offset() >= root.offset()) first = std::min(first, member.key.offset());
  }
  return first == kNoOffset ? root.offset() : first;
}

std::uint32_t Object::offset_of(std::string_view path) const {
  std::uint32_t nearest = offset();
  for (Value value = root; !path.empty();) {
    std::uint32_t found = kNoOffset;
    if (value.is_list() && path.starts_with('[')) {
      const auto [digits, rest] = cut(path.substr(1), ']');
      const auto index = static_cast<std::size_t>(parse_integer(digits).value_or(-1));
      if (index >= value.size()) break;
      value = value.items()[index];
      found = value.offset();
      path = rest;
    } else if (const Member* member = take_member(value, path)) {
      value = member->value;
      found = member->key.offset();
    } else {
      break;
    }
    if (found != kNoOffset) nearest = found;
  }
  return nearest;
}

Finding Object::finding(Severity severity, Rule rule, std::string_view field, std::string_view message,
                        std::uint32_t at) const {
  constexpr std::size_t kLongestPart = 300;
  constexpr std::size_t kLongestMessage = 900;
  if (at == kNoOffset) at = offset_of(field);
  Finding found{.severity = severity,
                .location = source->locate(at),
                .kind = shortened(shown(kind), kLongestPart),
                .name = shortened(shown(name()), kLongestPart),
                .field = shortened(may_be_secret() ? mask->path(field) : field, kLongestPart),
                .message = shortened(may_be_secret() ? mask->message(message) : message, kLongestMessage),
                .namespace_name = shortened(shown(namespace_name()), kLongestPart),
                .rule = id_of(rule)};
  source->name_origin(found, at);
  return found;
}

Finding Object::quoting_finding(Severity severity, Rule rule, std::string_view field,
                                std::string_view message, std::uint32_t at) const {
  if (at == kNoOffset) at = offset_of(field);
  Finding quoting = finding(severity, rule, field, message, at);
  const std::string_view line = source->line_at(at);
  // A line with braces can hold a part of another object beside this one.
  const bool may_hold_secret =
      may_be_secret() || (line.find_first_of("{}") != std::string_view::npos && source->mentions_secret());
  if (!may_hold_secret) quoting.source_line = line;
  return quoting;
}

void append_key(std::string& path, std::string_view key) {
  if (key.empty() || key.find_first_of(".[]/ ") != std::string_view::npos) {
    path += fmt::format("[{}]", key);
  } else {
    path.append(path.empty() ? "" : ".").append(key);
  }
}

}  // namespace kfast
