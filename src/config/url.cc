#include "config/url.h"

#include <curl/curl.h>

#include <memory>

#include "base/ip.h"
#include "base/text.h"

namespace kfast {

Result<Url> Url::parse(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  const CURLUcode code = curl_url_set(parsed.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME);
  if (code != CURLUE_OK) return fail("{}", curl_url_strerror(code));
  const auto part = [&](CURLUPart which) {
    char* found = nullptr;
    curl_url_get(parsed.get(), which, &found, CURLU_DEFAULT_PORT);
    std::string copy = found == nullptr ? "" : found;
    curl_free(found);
    return copy;
  };
  Url url{part(CURLUPART_SCHEME), to_lower(part(CURLUPART_HOST)), part(CURLUPART_PORT), part(CURLUPART_PATH)};
  while (url.path.ends_with('/')) url.path.pop_back();
  return url;
}

std::string_view Url::bare_host() const {
  return host.starts_with('[') ? std::string_view(host).substr(1, host.size() - 2) : host;
}

bool Url::is_loopback() const {
  const auto address = IpAddress::parse(bare_host());
  return host == "localhost" || (address && address->is_loopback());
}

}  // namespace kfast
