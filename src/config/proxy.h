#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace kfast {

/// A proxy in a form that libcurl cannot refuse or misread, since it would quote the password in saying so.
struct Proxy {
  std::string url;          ///< With its port; empty for no proxy.
  std::string credentials;  ///< `user:password`, percent-encoded; or empty.

  /// As kubectl reads it; without a scheme it is `http`. The error quotes nothing of the text.
  static Result<Proxy> parse(std::string_view text);
  /// The one that the environment gives for `target`.
  static Result<Proxy> from_environment(const std::string& target);
};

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
