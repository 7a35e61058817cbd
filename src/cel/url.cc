#include "cel/url.h"

#include <charconv>

#include "base/ip.h"
#include "base/result.h"
#include "base/text.h"

namespace kfast::cel {
namespace {

bool is_alphanumeric_or(std::string_view text, std::string_view others, bool or_beyond_ascii = false) {
  return std::ranges::all_of(text, [&](char c) {
    return is_alphanumeric(c) || contains(others, {&c, 1}) || (or_beyond_ascii && (c & 0x80) != 0);
  });
}

// Where the port's colon stands, or the end.
std::size_t end_of_hostname(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  const bool has_port =
      colon != std::string_view::npos && std::ranges::all_of(host.substr(colon + 1), is_digit);
  return has_port ? colon : host.size();
}

bool is_valid_host(std::string_view host) {
  const std::string_view name = host.substr(0, end_of_hostname(host));
  const bool has_bad_port =
      host.starts_with('[') ? !name.ends_with(']') : name == host && contains(host, ":");
  return !has_bad_port && is_alphanumeric_or(host, "-_.~!$&'()*+,;=:[]<>\"%", true) && percent_decoded(host);
}

std::optional<Url> split_url(std::string_view text, bool is_request) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; })) return std::nullopt;
  if (text == "*") return Url{.path = text};
  Url url;
  if (const auto [scheme, rest] = cut(text, ':');
      scheme.size() < text.size() && is_letter(text[0]) && is_alphanumeric_or(scheme, "+-.")) {
    url.scheme = scheme;
    text = rest;
  }
  std::tie(text, url.query) = cut(text, '?');
  if (!text.starts_with('/')) return url.scheme.empty() ? std::nullopt : std::optional(url);
  if (text.starts_with("//") && (!url.scheme.empty() || (!is_request && !text.starts_with("///")))) {
    const std::string_view authority = cut(text.substr(2), '/').first;
    text.remove_prefix(authority.size() + 2);
    const std::size_t host_start = authority.rfind('@') + 1;
    const std::string_view user = authority.substr(0, host_start);
    url.host = authority.substr(host_start);
    if (!is_alphanumeric_or(user, "-._:~!$&'()*+,;=%@") || !percent_decoded(user) ||
        !is_valid_host(url.host)) {
      return std::nullopt;
    }
  }
  url.path = text;
  return percent_decoded(text) ? std::optional(url) : std::nullopt;
}

}  // namespace

std::optional<Url> Url::parse_request(std::string_view text) { return split_url(text, true); }

std::optional<Url> Url::parse_reference(std::string_view text) {
  const auto [before, fragment] = cut(text, '#');
  return percent_decoded(fragment) ? split_url(before, false) : std::nullopt;
}

std::string_view Url::hostname() const {
  const std::string_view name = host.substr(0, end_of_hostname(host));
  return name.starts_with('[') && name.ends_with(']') ? name.substr(1, name.size() - 2) : name;
}

std::string_view Url::port() const { return host.substr(std::min(end_of_hostname(host) + 1, host.size())); }

std::string Url::escaped_path() const {
  if (is_alphanumeric_or(path, "-_.~$&+,/:;=@!'()*[]%")) return std::string(path);
  std::string escaped;
  for (const char c : percent_decoded(path).value_or("")) {
    const bool stays = is_alphanumeric_or({&c, 1}, "-_.~$&+,/:;=@");
    escaped += stays ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

bool has_doubtful_host(std::string_view text) {
  std::optional<Url> url = Url::parse_reference(text);
  if (!url) url = Url::parse_request(text);
  if (!url) return false;
  if (url->host.starts_with('[')) {
    const auto address = IpAddress::parse(url->hostname());
    return !address || !address->is_v6 || contains(url->host, ".");
  }
  return url->hostname().find_first_of("%[]:") != std::string_view::npos;
}

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const char* digits = text.data() + at + 1;
      if (at + 2 >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
        return std::nullopt;
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace kfast::cel
