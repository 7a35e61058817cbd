#include "cluster/download.h"

#include <curl/curl.h>

#include <memory>
#include <thread>

#include "cluster/curl_options.h"
#include "config/authorities.h"
#include "manifest/paths.h"

namespace kfast {
namespace {

constexpr std::size_t kLargestDownload = 256 << 20;

std::size_t keep_downloaded(char* bytes, std::size_t /*one*/, std::size_t size, void* text) {
  return static_cast<std::string*>(text)->append(bytes, size).size() <= kLargestDownload ? size : 0;
}

int abort_if_stopped(void* stop, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

}  // namespace

Result<std::string> download(const std::string& url, const std::stop_token& stop) {
  constexpr int kTries = 3;
  const std::string name = InputFile{InputFile::Kind::url, url}.name();
  const Result<Proxy> proxy = Proxy::from_environment(url);
  if (!proxy) return fail("cannot download {}: {}", name, proxy.error().message);
  const std::optional<std::string> authorities = authorities_from_environment();
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* handle = owner.get();
  std::string text;
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  use_proxy(handle, *proxy);
  curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(handle, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(handle, CURLOPT_REDIR_PROTOCOLS_STR, url.starts_with("https") ? "https" : "http,https");
  curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, 30L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, 30L);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_downloaded);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &text);
  curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, abort_if_stopped);
  curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &stop);
  if (authorities) trust_only(handle, *authorities);
  for (int tries = 1;; ++tries) {
    text.clear();
    const CURLcode code = curl_easy_perform(handle);
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    if (code == CURLE_OK && status == 200) return text;
    if (code == CURLE_WRITE_ERROR)
      return fail("{} is larger than the limit of {} MiB; download it first", name, kLargestDownload >> 20);
    const bool may_pass =
        status >= 500 || code == CURLE_PARTIAL_FILE || code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING;
    if (!may_pass || tries == kTries) {
      return fail(
          "cannot download {}: {}; check the URL", name,
          code == CURLE_OK ? fmt::format("the server answered {}", status) : curl_easy_strerror(code));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(250) * tries);
  }
}

}  // namespace kfast
