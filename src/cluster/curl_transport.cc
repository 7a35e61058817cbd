#include "cluster/curl_transport.h"

#include <algorithm>

#include "cluster/transfer.h"

namespace kfast {
namespace {

struct LeaveHandle : std::suspend_always {
  std::coroutine_handle<>* place;
  void await_suspend(std::coroutine_handle<> task) const { *place = task; }
};

Clock::duration handshake_time(const Transfer& transfer) {
  curl_off_t looked_up = 0;
  curl_off_t connected = 0;
  curl_easy_getinfo(transfer.handle(), CURLINFO_NAMELOOKUP_TIME_T, &looked_up);
  curl_easy_getinfo(transfer.handle(), CURLINFO_CONNECT_TIME_T, &connected);
  return std::chrono::microseconds(std::max<curl_off_t>(connected - looked_up, 0));
}

}  // namespace

CurlTransport::CurlTransport(const Settings& settings, std::chrono::milliseconds request_timeout,
                             Scheduler& scheduler, Counters& counters)
    : settings_(settings), request_timeout_(request_timeout), scheduler_(scheduler), counters_(counters) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  open_pool();
}

CurlTransport::~CurlTransport() {
  for (const Flight& flight : flights_) curl_multi_remove_handle(pool_, flight.transfer->handle());
  flights_.clear();
  idle_.clear();
  curl_multi_cleanup(pool_);
  curl_global_cleanup();
}

void CurlTransport::open_pool() {
  pool_ = curl_multi_init();
  // With a limit of one, everything would wait for the slowest request after a GOAWAY.
  curl_multi_setopt(pool_, CURLMOPT_MAX_HOST_CONNECTIONS, static_cast<long>(kMostConnections));
  curl_multi_setopt(pool_, CURLMOPT_MAXCONNECTS, static_cast<long>(kMostConnections));
}

Task<Response> CurlTransport::exchange(const Request& request, const Identity& identity, bool alone) {
  if (idle_.empty()) idle_.push_back(std::make_unique<Transfer>(settings_, request_timeout_));
  if (flights_.empty()) last_heard_ = Clock::now();
  Response response;
  Flight& flight = flights_.emplace_back(Flight{&request, std::move(idle_.back()), alone, &response});
  idle_.pop_back();
  flight.transfer->begin(request, identity, alone);
  curl_multi_add_handle(pool_, flight.transfer->handle());
  const LeaveHandle until_landed{{}, &flight.task};
  co_await until_landed;
  co_return response;
}

void CurlTransport::poll(Clock::duration limit) {
  if (collect()) return;
  // libcurl 7.88 can hold an answer that it has read without asking to be called again. So after any
  // traffic look again soon, and then at growing intervals.
  if (!flights_.empty()) limit = std::min(limit, silence() / 4);
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(limit).count();
  curl_multi_poll(pool_, nullptr, 0, static_cast<int>(milliseconds), nullptr);
}

bool CurlTransport::collect() {
  int count = 0;
  curl_multi_perform(pool_, &count);
  const std::size_t before = flights_.size();
  bool has_heard = false;
  for (const Flight& flight : flights_) has_heard = flight.transfer->has_moved() || has_heard;
  if (has_heard) last_heard_ = Clock::now();
  while (const CURLMsg* message = curl_multi_info_read(pool_, &count)) {
    const auto is_done = [&](const Flight& flight) {
      return flight.transfer->handle() == message->easy_handle;
    };
    land(std::ranges::find_if(flights_, is_done), message->data.result);
  }
  for (auto next = flights_.begin(); next != flights_.end();) {
    const auto flight = next++;
    Response& so_far = flight->transfer->response_so_far();
    if (so_far.status != 200) continue;
    if (so_far.is_cut_short || (flight->request->consume && flight->request->consume(so_far.body)))
      land(flight, CURLE_OK);
  }
  return flights_.size() < before;
}

void CurlTransport::land(std::list<Flight>::iterator flight, int code) {
  Transfer& transfer = *flight->transfer;
  const long version = transfer.info(CURLINFO_HTTP_VERSION);
  if (code == CURLE_OK && !flight->is_alone) multiplexes_ = version >= CURL_HTTP_VERSION_2_0;
  counters_.connections += transfer.info(CURLINFO_NUM_CONNECTS);
  if (code == CURLE_OK && transfer.info(CURLINFO_NUM_CONNECTS) > 0)
    round_trip_ = std::min(handshake_time(transfer), round_trip_.value_or(Clock::duration::max()));
  counters_.requests += transfer.sends();
  counters_.retries += std::max(transfer.sends() - 1, 0);
  curl_multi_remove_handle(pool_, transfer.handle());
  Response& response = *flight->response = transfer.end(static_cast<CURLcode>(code));
  if (flight->request->consume && response.status == 200) flight->request->consume(response.body);
  scheduler_.make_ready(flight->task);
  idle_.push_back(std::move(flight->transfer));
  flights_.erase(flight);
}

void CurlTransport::cancel(const std::function<bool(const Request&)>& which) {
  for (auto next = flights_.begin(); next != flights_.end();) {
    const auto flight = next++;
    if (which(*flight->request)) land(flight, CURLE_GOT_NOTHING);
  }
}

// libcurl would go on using a dead connection.
void CurlTransport::reconnect() {
  cancel([](const Request& /*request*/) { return true; });
  curl_multi_cleanup(pool_);
  open_pool();
  last_heard_ = Clock::now();
}

Clock::duration CurlTransport::silence() const {
  return flights_.empty() ? Clock::duration() : Clock::now() - last_heard_;
}

}  // namespace kfast
