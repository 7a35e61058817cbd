#include "config/proxy.h"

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

}  // namespace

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
