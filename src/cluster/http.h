#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kfast {

constexpr std::string_view kJson = "application/json";

struct Request {
  std::string_view method = "GET";
  std::string path;  ///< With its query, and already encoded.
  std::string body;
  std::string_view content_type = kJson;
  std::string_view accept = kJson;
  /// Sending it twice does no harm, so a lost answer needs no read to settle it.
  bool is_repeatable = true;
  /// It finishes something that must not stay half done, so it goes out even after an interruption.
  bool must_finish = false;
  /// It takes or renews a lock, so it waits neither for other requests nor for that lock.
  bool is_for_lock = false;
  /// It is about objects that the user did not name, so warnings about their kind are of no use.
  bool drops_warnings = false;
  /// As that of a list or a schema may be.
  bool has_large_answer = false;
  /// If not zero, the run can do without the answer: it is sent once, and given up after this long.
  std::chrono::milliseconds single_try_limit{0};
  /// Once more of the answer has come, it is hung up on, and has `is_cut_short`.
  std::size_t most_bytes = SIZE_MAX;
  /// For a watch: takes what it can from the body so far, and says whether to hang up. It is also
  /// called a few times a second while nothing arrives.
  std::function<bool(std::string& body)> consume;
};

/// Why there is no whole answer.
enum class Fault : std::uint8_t {
  none,
  unreachable,  ///< No connection could be made.
  untrusted,    ///< The TLS settings do not fit the server; trying again cannot help.
  cut,
  timed_out,
  abandoned,  ///< The run is over: it was interrupted, or cannot reach the server any more.
};

struct Response {
  Fault fault = Fault::none;
  std::string fault_text;
  int status = 0;
  std::string body;
  std::string location;
  std::optional<std::chrono::seconds> retry_after;
  std::vector<std::string> warnings;
  /// The server may have carried out this request, or an earlier copy of it, without our hearing so.
  bool may_have_landed = false;
  /// So the write was not sent again: read the object, and send it again if that is needed.
  bool is_unsettled = false;
  bool is_cut_short = false;
  /// How long the server took over the last copy, without the time on the network.
  std::chrono::nanoseconds latency{};

  [[nodiscard]] bool ok() const { return fault == Fault::none && status >= 200 && status < 300; }
  [[nodiscard]] bool has_status(int wanted) const { return fault == Fault::none && status == wanted; }
};

}  // namespace kfast
