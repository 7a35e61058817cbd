#include "cluster/curl_options.h"

#include "base/text.h"

namespace kfast {

void set_pem(CURL* handle, CURLoption option, const std::string& pem) {
  curl_blob blob{const_cast<char*>(pem.data()), pem.size(), CURL_BLOB_NOCOPY};
  curl_easy_setopt(handle, option, pem.empty() ? nullptr : &blob);
}

void trust_only(CURL* handle, const std::string& pem) {
  for (const CURLoption built_in :
       {CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH})
    curl_easy_setopt(handle, built_in, nullptr);
  set_pem(handle, CURLOPT_CAINFO_BLOB, pem);
  set_pem(handle, CURLOPT_PROXY_CAINFO_BLOB, pem);
}

void use_proxy(CURL* handle, const Proxy& proxy) {
  // libcurl decodes CURLOPT_PROXYUSERPWD once more each time a request has to wait for a connection.
  std::string url = proxy.url;
  if (!proxy.credentials.empty()) replace_all(url, "://", "://" + proxy.credentials + "@");
  curl_easy_setopt(handle, CURLOPT_PROXY, url.c_str());
  curl_easy_setopt(handle, CURLOPT_NOPROXY, "");
}

}  // namespace kfast
