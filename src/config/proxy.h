#pragma once

#include <string>

namespace kfast {

/// The proxy variables as kubectl reads them, which is not how libcurl would.
struct ProxyVariables {
  std::string https_proxy;
  std::string http_proxy;
  std::string no_proxy;

  static ProxyVariables from_environment();
};

/// The proxy to reach `url` through, or empty.
std::string proxy_for(const std::string& url, const ProxyVariables& variables);

}  // namespace kfast
