#include "config/proxy.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/ip.h"
#include "base/text.h"
#include "config/url.h"

namespace kfast {
namespace {

std::string either_variable(const char* upper_case, const char* lower_case) {
  const std::string value = environment(upper_case);
  return value.empty() ? environment(lower_case) : value;
}

bool is_exempt(const Url& url, std::string_view entry) {
  if (entry == "*") return true;
  const auto address = IpAddress::parse(url.bare_host());
  if (const auto range = IpRange::parse(entry)) return address && range->contains(*address);
  if (const std::size_t colon = entry.rfind(':');
      colon != std::string_view::npos && !IpAddress::parse(entry)) {
    if (entry.substr(colon + 1) != url.port) return false;
    entry = entry.substr(0, colon);
    if (entry.starts_with('[')) entry = entry.substr(1, entry.size() - 2);
  }
  if (address) return address == IpAddress::parse(entry);
  if (entry.starts_with("*.")) entry.remove_prefix(1);
  // A leading dot leaves out the domain itself.
  if (entry.starts_with('.')) return url.host.ends_with(entry);
  return !entry.empty() && (url.host == entry || url.host.ends_with("." + std::string(entry)));
}

// Escapes that are there stay as they are.
Result<std::string> encode_credential(std::string_view text) {
  std::string encoded = encode_url_part(text);
  replace_all(encoded, "%25", "%");
  for (std::size_t at = 0; (at = encoded.find('%', at)) != std::string::npos; ++at) {
    if (at + 2 >= encoded.size() || !is_hex_digit(encoded[at + 1]) || !is_hex_digit(encoded[at + 2]))
      return fail("write a % in its user or password as %25");
    if (encoded[at + 1] < '2') return fail("its user or password has a control character");
  }
  return encoded;
}

Result<std::string> encode_credentials(std::string_view text) {
  // One of these ends the host, so a part of the password would be taken for the address.
  if (text.find_first_of("/?#") != std::string_view::npos)
    return fail("write /, ? and # in its user or password as %2F, %3F and %23");
  const Result<std::string> user = encode_credential(cut(text, ':').first);
  const Result<std::string> password = encode_credential(cut(text, ':').second);
  if (!user || !password) return pass_on(user ? password : user);
  return *user + ":" + *password;
}

}  // namespace

Result<Proxy> Proxy::parse(std::string_view text) {
  Proxy proxy;
  if (text.empty()) return proxy;
  std::string scheme = "http";
  if (const std::size_t end = text.find("://"); end != std::string_view::npos) {
    scheme = to_lower(text.substr(0, end));
    text.remove_prefix(end + 3);
  }
  // kubectl lets a SOCKS proxy look the name up.
  if (scheme == "socks5") scheme = "socks5h";
  if (!is_one_of(scheme, {"http", "https", "socks5h"}))
    return fail("it must start with http://, https:// or socks5://");
  if (const std::size_t at_sign = text.rfind('@'); at_sign != std::string_view::npos) {
    Result<std::string> credentials = encode_credentials(text.substr(0, at_sign));
    if (!credentials) return pass_on(credentials);
    proxy.credentials = std::move(*credentials);
    text.remove_prefix(at_sign + 1);
  }
  Result<Url> address = Url::parse(fmt::format("{}://{}", scheme, text));
  if (!address) return fail("{}; write it as in http://user:password@host:3128", address.error().message);
  if (address->port.empty()) address->port = "1080";
  proxy.url = address->origin();
  return proxy;
}

Result<Proxy> Proxy::from_environment(const std::string& target) {
  Result<Proxy> proxy = parse(proxy_for(target, ProxyVariables::from_environment()));
  if (proxy) return proxy;
  return fail("{} is not a proxy's URL: {}", target.starts_with("https") ? "HTTPS_PROXY" : "HTTP_PROXY",
              proxy.error().message);
}

ProxyVariables ProxyVariables::from_environment() {
  return {either_variable("HTTPS_PROXY", "https_proxy"), either_variable("HTTP_PROXY", "http_proxy"),
          either_variable("NO_PROXY", "no_proxy")};
}

std::string proxy_for(const std::string& url, const ProxyVariables& variables) {
  const Result<Url> target = Url::parse(url);
  if (!target || target->is_loopback()) return "";
  for (const std::string_view entry : split(variables.no_proxy, ',')) {
    if (is_exempt(*target, to_lower(trim(entry)))) return "";
  }
  return target->scheme == "https" ? variables.https_proxy : variables.http_proxy;
}

}  // namespace kfast
