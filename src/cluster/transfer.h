#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>

#include "cluster/http.h"
#include "config/credentials.h"

namespace kfast {

/// One libcurl handle, set up for a cluster once and then used for one request after another.
class Transfer {
 public:
  Transfer(const Settings& settings, std::chrono::milliseconds request_timeout);
  Transfer(const Transfer&) = delete;
  ~Transfer();

  /// The request and the identity must outlive the transfer's end. `alone` asks for an HTTP/1.1
  /// connection that is not shared.
  void begin(const Request& request, const Identity& identity, bool alone);
  Response end(CURLcode code);

  [[nodiscard]] CURL* handle() const { return handle_; }
  [[nodiscard]] Response& response_so_far() { return response_; }
  /// Whether anything was sent or received since the last call.
  bool has_moved() { return std::exchange(has_moved_, false); }
  [[nodiscard]] int sends() const { return sends_; }
  [[nodiscard]] long info(CURLINFO which) const;

 private:
  void set_up_trust();
  void add_header(const std::string& header);
  void take_header(std::string_view line);

  const Settings& settings_;
  std::chrono::milliseconds request_timeout_;
  CURL* handle_ = curl_easy_init();
  std::string url_prefix_;
  curl_slist* connect_to_ = nullptr;
  curl_slist* headers_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> error_text_{};
  Response response_;
  int sends_ = 0;
  std::size_t most_bytes_ = SIZE_MAX;
  bool has_moved_ = false;
};

}  // namespace kfast
