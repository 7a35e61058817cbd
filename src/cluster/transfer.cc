#include "cluster/transfer.h"

#include <system_error>

#include "base/encoding.h"
#include "base/text.h"
#include "cluster/curl_options.h"

namespace kfast {
namespace {

constexpr std::size_t kLargestAnswer = 512 << 20;

Fault fault_of(CURLcode code, bool was_sent) {
  switch (code) {
    case CURLE_OK:
      return Fault::none;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_BAD_FUNCTION_ARGUMENT:
    case CURLE_URL_MALFORMAT:
      return Fault::untrusted;
    default:
      return !was_sent                          ? Fault::unreachable
             : code == CURLE_OPERATION_TIMEDOUT ? Fault::timed_out
                                                : Fault::cut;
  }
}

// `299 - "text"`; a proxy may have joined several with commas.
void add_warnings(std::string_view header, std::vector<std::string>& warnings) {
  for (std::size_t quote = 0; (quote = header.find('"')) != std::string_view::npos;) {
    const bool is_from_server = trim(header.substr(header.starts_with(',') ? 1 : 0)).starts_with("299 ");
    std::string text;
    for (++quote; quote < header.size() && header[quote] != '"'; ++quote) {
      if (header[quote] == '\\' && quote + 1 < header.size()) ++quote;
      text += header[quote];
    }
    if (is_from_server && !text.empty()) warnings.push_back(std::move(text));
    header.remove_prefix(std::min(quote + 1, header.size()));
  }
}

}  // namespace

Transfer::Transfer(const Settings& settings, std::chrono::milliseconds request_timeout)
    : settings_(settings),
      request_timeout_(request_timeout),
      url_prefix_(settings.server.origin() + settings.server.path) {
  const curl_write_callback on_body = [](char* bytes, std::size_t, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    transfer.has_moved_ = true;
    Response& response = transfer.response_;
    // The rest is dropped until the transport hangs up. An error from here could close the whole connection.
    if (response.status == 200 && response.body.size() + size > transfer.most_bytes_)
      response.is_cut_short = true;
    if (response.is_cut_short) return size;
    return response.body.append(bytes, size).size() <= kLargestAnswer ? size : 0;
  };
  const curl_write_callback on_header = [](char* bytes, std::size_t, std::size_t size, void* self) {
    static_cast<Transfer*>(self)->take_header({bytes, size});
    return size;
  };
  // libcurl sends a request again by itself when a connection dies, POSTs too.
  const curl_prereq_callback on_send = [](void* self, char*, char*, int, int) {
    ++static_cast<Transfer*>(self)->sends_;
    return CURL_PREREQFUNC_OK;
  };
  curl_easy_setopt(handle_, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(handle_, CURLOPT_WRITEDATA, this);
  curl_easy_setopt(handle_, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(handle_, CURLOPT_HEADERDATA, this);
  curl_easy_setopt(handle_, CURLOPT_PREREQFUNCTION, on_send);
  curl_easy_setopt(handle_, CURLOPT_PREREQDATA, this);
  curl_easy_setopt(handle_, CURLOPT_ERRORBUFFER, error_text_.data());
  curl_easy_setopt(handle_, CURLOPT_USERAGENT, "kfast/" KFAST_VERSION);
  curl_easy_setopt(handle_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle_, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(handle_, CURLOPT_CONNECTTIMEOUT, 10L);
  use_proxy(handle_, settings.proxy);
  curl_easy_setopt(handle_, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  // On loopback, compressing costs the server more time than it saves.
  if (!settings.cluster.disables_compression && !settings.server.is_loopback()) {
    curl_easy_setopt(handle_, CURLOPT_ACCEPT_ENCODING, "gzip");
  }
  set_up_trust();
}

Transfer::~Transfer() {
  curl_easy_cleanup(handle_);
  curl_slist_free_all(headers_);
  curl_slist_free_all(connect_to_);
}

void Transfer::set_up_trust() {
  const Kubeconfig::Cluster& cluster = settings_.cluster;
  if (cluster.is_insecure || !settings_.authority_pem.empty()) {
    trust_only(handle_, settings_.authority_pem);
  } else if (settings_.system_authorities_pem) {
    trust_only(handle_, *settings_.system_authorities_pem);
  }
  if (cluster.is_insecure) {
    for (const CURLoption check : {CURLOPT_SSL_VERIFYPEER, CURLOPT_SSL_VERIFYHOST,
                                   CURLOPT_PROXY_SSL_VERIFYPEER, CURLOPT_PROXY_SSL_VERIFYHOST}) {
      curl_easy_setopt(handle_, check, 0L);
    }
  }
  if (cluster.tls_server_name.empty() || settings_.server.scheme != "https") return;
  // libcurl verifies the name in the URL, so that name goes there and the real address beside it.
  Url named = settings_.server;
  named.host = contains(cluster.tls_server_name, ":") ? "[" + cluster.tls_server_name + "]"
                                                      : encode_url_part(cluster.tls_server_name);
  url_prefix_ = named.origin() + named.path;
  connect_to_ = curl_slist_append(nullptr, ("::" + settings_.server.authority()).c_str());
  curl_easy_setopt(handle_, CURLOPT_CONNECT_TO, connect_to_);
}

void Transfer::add_header(const std::string& header) {
  headers_ = curl_slist_append(headers_, header.c_str());
}

void Transfer::begin(const Request& request, const Identity& identity, bool alone) {
  response_ = {};
  sends_ = 0;
  most_bytes_ = request.most_bytes;
  error_text_[0] = '\0';
  curl_easy_setopt(handle_, CURLOPT_URL, (url_prefix_ + request.path).c_str());
  curl_slist_free_all(std::exchange(headers_, nullptr));
  add_header(fmt::format("Accept: {}", request.accept));
  for (const std::string& header : identity.headers) add_header(header);
  if (connect_to_ != nullptr) add_header("Host: " + settings_.server.authority());
  if (request.body.empty()) {
    curl_easy_setopt(handle_, CURLOPT_HTTPGET, 1L);
  } else {
    add_header(fmt::format("Content-Type: {}", request.content_type));
    add_header("Expect:");
    curl_easy_setopt(handle_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(handle_, CURLOPT_POSTFIELDS, request.body.data());
  }
  curl_easy_setopt(handle_, CURLOPT_CUSTOMREQUEST, std::string(request.method).c_str());
  curl_easy_setopt(handle_, CURLOPT_HTTPHEADER, headers_);
  set_pem(handle_, CURLOPT_SSLCERT_BLOB, identity.certificate_pem);
  set_pem(handle_, CURLOPT_SSLKEY_BLOB, identity.key_pem);
  const auto timeout = request.single_try_limit.count() > 0 ? request.single_try_limit : request_timeout_;
  curl_easy_setopt(handle_, CURLOPT_TIMEOUT_MS, request.consume ? 0L : static_cast<long>(timeout.count()));
  curl_easy_setopt(handle_, CURLOPT_HTTP_VERSION,
                   static_cast<long>(alone ? CURL_HTTP_VERSION_1_1 : CURL_HTTP_VERSION_2TLS));
  curl_easy_setopt(handle_, CURLOPT_PIPEWAIT, alone ? 0L : 1L);
  curl_easy_setopt(handle_, CURLOPT_FORBID_REUSE, alone ? 1L : 0L);
}

void Transfer::take_header(std::string_view line) {
  has_moved_ = true;
  if (line.starts_with("HTTP/")) {
    response_ = {};
    response_.status = static_cast<int>(parse_integer(cut(line, ' ').second.substr(0, 3)).value_or(0));
    return;
  }
  const auto [written_name, written_value] = cut(line, ':');
  const std::string name = to_lower(written_name);
  const std::string_view value = trim(written_value);
  if (name == "location") response_.location = value;
  if (name == "warning") add_warnings(value, response_.warnings);
  if (name == "retry-after") {
    const std::time_t date = parse_integer(value) ? -1 : curl_getdate(std::string(value).c_str(), nullptr);
    const std::int64_t seconds = date < 0 ? parse_integer(value).value_or(1) : date - std::time(nullptr);
    response_.retry_after = std::chrono::seconds(std::max<std::int64_t>(seconds, 0));
  }
}

Response Transfer::end(CURLcode code) {
  response_.fault = fault_of(code, sends_ > 0);
  if (const int cause = static_cast<int>(info(CURLINFO_OS_ERRNO));
      code == CURLE_COULDNT_CONNECT && cause != 0 && settings_.proxy.url.empty()) {
    // libcurl would only name the address again.
    response_.fault_text = to_lower(std::generic_category().message(cause));
  } else if (code != CURLE_OK) {
    response_.fault_text = error_text_[0] == '\0' ? curl_easy_strerror(code) : error_text_.data();
    // A libcurl that was built without this kind of proxy quotes its whole URL.
    replace_all(response_.fault_text, settings_.proxy.credentials, "***");
  }
  response_.may_have_landed = sends_ > (code == CURLE_OK && response_.status < 500 ? 1 : 0);
  return std::move(response_);
}

long Transfer::info(CURLINFO which) const {
  long value = 0;
  curl_easy_getinfo(handle_, which, &value);
  return value;
}

}  // namespace kfast
