#include "cluster/client.h"

#include <algorithm>

#include "base/text.h"
#include "cluster/curl_transport.h"
#include "cluster/refusal.h"

namespace kfast {
namespace {

using namespace std::chrono_literals;

constexpr int kMostTries = 40;
constexpr auto kLongestOutage = 45s;
constexpr auto kLongestRetryAfter = 60s;
constexpr auto kSilenceBeforeProbe = 10s;
// libcurl 7.88 can leave the end of one of several large answers unread until more comes on the connection.
constexpr auto kSilenceOfAStall = 200ms;
constexpr auto kSilenceOfTheDead = 20s;
// The server gives up on a request after a minute. Without multiplexing no probe can tell more.
constexpr auto kSilenceOfTheDeadUnprobed = 65s;
constexpr auto kGraceAfterInterruption = 15s;
// From about here the server may refuse a request before its upload ends, and libcurl lose the answer.
constexpr std::size_t kLargeBody = 16 << 10;

Clock::duration backoff(int tries) {
  return std::min<Clock::duration>(25ms * (1 << std::min(tries, 10)), 3s);
}

// A webhook may deny a request with 401 too.
bool rejects_credentials(const Response& response) {
  if (response.status != 401) return false;
  return response.fault != Fault::none || Refusal::of(response).kind == Refusal::Kind::unauthenticated;
}

// What is about the object or a webhook is for the caller's retry policy.
bool tells_of_overload(const Response& response) {
  if (response.status != 429 && response.status < 500) return false;
  const Refusal::Kind kind = Refusal::of(response).kind;
  return kind == Refusal::Kind::unavailable || kind == Refusal::Kind::other;
}

Response abandoned(const Error& why, bool may_have_landed = false) {
  return {.fault = Fault::abandoned, .fault_text = why.message, .may_have_landed = may_have_landed};
}

}  // namespace

Client::Client(Settings settings, const Connection& connection, Scheduler& scheduler, Counters& counters,
               Hooks hooks)
    : settings_(std::move(settings)),
      scheduler_(scheduler),
      counters_(counters),
      hooks_(std::move(hooks)),
      concurrency_(std::clamp(connection.concurrency, 1, 100)),
      credentials_(settings_, hooks_.stdin_is_free, hooks_.stop),
      own_transport_(
          hooks_.transport != nullptr
              ? nullptr
              : std::make_unique<CurlTransport>(settings_, connection.request_timeout, scheduler, counters)),
      transport_(own_transport_ ? *own_transport_ : *hooks_.transport),
      window_(scheduler, concurrency_) {}

Task<Response> Client::send(Request request) {
  Tries tries;
  co_return co_await send(std::move(request), tries);
}

Task<Response> Client::send(Request request, Tries& tries) {
  for (bool may_have_landed = false;; ++counters_.retries) {
    if (!request.is_for_lock) co_await window_.enter();
    if (!request.is_for_lock && holds_back(request)) co_await wait_for_lock(request);
    const Clock::time_point sent = scheduler_.now();
    std::shared_ptr<const Identity> identity;
    Response response = co_await attempt(request, tries.goes_alone, identity);
    may_have_landed = request.method != "GET" && (may_have_landed || response.may_have_landed);
    response.may_have_landed = may_have_landed;
    // The window must narrow before the next request takes this one's place.
    const auto delay = identity && request.single_try_limit == 0s
                           ? delay_before_retry(request, response, *identity, sent, tries)
                           : std::nullopt;
    if (!request.is_for_lock) window_.leave();
    const bool is_open = delay || response.fault != Fault::none || rejects_credentials(response);
    if (is_open && refuses(request)) co_return abandoned(*failure_, may_have_landed);
    if (delay) co_await sleep(*delay);
    // A refusal may be the answer to a second copy of a write whose first copy went through.
    const bool is_refusal = response.fault == Fault::none && response.status / 100 == 4;
    response.is_unsettled =
        may_have_landed && !request.is_repeatable && (delay || (is_refusal && ++tries.total < kMostTries));
    if (response.is_unsettled) ++counters_.retries;
    // A watch that is sent again would replay changes from its old version.
    if (!delay || response.is_unsettled || (request.consume && response.fault != Fault::none))
      co_return response;
  }
}

// It gives up its place meanwhile, since reads go on.
Task<> Client::wait_for_lock(const Request& request) {
  while (holds_back(request)) {
    window_.leave();
    co_await sleep(50ms);
    co_await window_.enter();
  }
}

// A server that is starting answers 403 and 404 where it will not a moment later.
Task<Response> Client::attempt(const Request& request, bool alone,
                               std::shared_ptr<const Identity>& identity) {
  while (readiness_checks_left_ > 0 && !refuses(request)) {
    const Request check{.path = "/readyz", .accept = "*/*"};
    Response readiness = co_await exchange(check, false, identity);
    if (readiness.fault != Fault::none) co_return readiness;
    const bool is_ready = readiness.status < 500 && readiness.status != 403 && readiness.status != 429;
    readiness_checks_left_ = is_ready ? 0 : readiness_checks_left_ - 1;
    if (!is_ready) co_await sleep(250ms);
  }
  co_return co_await exchange(request, alone, identity);
}

Task<Response> Client::exchange(const Request& request, bool alone,
                                std::shared_ptr<const Identity>& identity) {
  identity.reset();
  watch_over_run();
  if (refuses(request)) co_return abandoned(*failure_);
  const auto current = credentials_.current();
  if (!current) {
    give_up(current.error());
    co_return abandoned(*failure_);
  }
  identity = *current;
  const Clock::time_point start = scheduler_.now();
  if (request.has_large_answer) ++large_answers_due_;
  Response response = co_await transport_.exchange(request, *identity, alone);
  if (request.has_large_answer) {
    --large_answers_due_;
    early_probes_ = 0;
  }
  response.latency = std::max(scheduler_.now() - start - transport_.round_trip(), Clock::duration());
  if (request.method == "GET" && !request.drops_warnings)
    std::ranges::for_each(response.warnings, hooks_.warn);
  if (hooks_.log) {
    const std::string result =
        response.fault == Fault::none ? std::to_string(response.status) : response.fault_text;
    hooks_.log(fmt::format("{} {}{}{} {} in {} ms", request.method, settings_.server.origin(),
                           settings_.server.path, request.path, result, (scheduler_.now() - start) / 1ms));
  }
  co_return response;
}

std::optional<Clock::duration> Client::delay_before_retry(Request& request, Response& response,
                                                          const Identity& identity, Clock::time_point sent,
                                                          Tries& tries) {
  if (rejects_credentials(response)) {
    if (credentials_.rejected(identity) && ++tries.total < kMostTries) return 0s;
    give_up({fmt::format("{} rejected the credentials (401 Unauthorized); log in again",
                         settings_.server.origin())});
    return std::nullopt;
  }
  if (response.fault != Fault::none) return after_lost_contact(request, response, sent, tries);
  has_answered_ = true;
  if (!transport_.multiplexes()) window_.limit_to(Transport::kMostConnections);
  if (tells_of_overload(response)) return after_overload(request, response, sent, tries);
  credentials_.accepted(identity);
  window_.succeeded();
  troubled_since_.reset();
  ++(request.method == "GET" ? reads_done_ : writes_done_);
  return response.status / 100 == 3 ? after_redirect(request, response, tries) : std::nullopt;
}

std::optional<Clock::duration> Client::after_lost_contact(const Request& request, const Response& response,
                                                          Clock::time_point sent, Tries& tries) {
  if (!troubled_since_) troubled_since_ = sent;
  const bool is_unreachable = response.fault == Fault::unreachable;
  const bool is_hopeless =
      has_answered_
          ? is_unreachable && scheduler_.now() > *troubled_since_ + kLongestOutage
          : response.fault != Fault::cut || tries.total >= 2 || scheduler_.now() > sent + kSilenceBeforeProbe;
  if (response.fault == Fault::untrusted || is_hopeless) {
    give_up({fmt::format("cannot {} {}: {}; {}", has_answered_ ? "reconnect to" : "connect to",
                         settings_.server.origin(), response.fault_text,
                         response.fault == Fault::untrusted
                             ? "check the certificates in the kubeconfig"
                             : "check that the cluster is up and the context is the right one")});
    return std::nullopt;
  }
  if (is_unreachable) {
    readiness_checks_left_ = 60;
    window_.pause(250ms);
    return 0s;
  }
  if (response.fault == Fault::timed_out && !transport_.has_heard_since(sent + (scheduler_.now() - sent) / 2))
    transport_.reconnect();
  tries.goes_alone = request.body.size() >= kLargeBody;
  window_.narrow(sent);
  if (may_try_again(request, tries, response.fault == Fault::timed_out ? 2 : 8))
    return backoff(tries.in_vain);
  // If not even reads get through, every other request would spend its tries in the same way. A write
  // may only have made the server's handler panic, which is that object's own fault.
  if (scheduler_.now() > *troubled_since_ + (request.method == "GET" ? 3s : kLongestOutage)) {
    give_up({fmt::format("{} does not answer: {}; check the network and the cluster",
                         settings_.server.origin(), response.fault_text)});
  }
  return std::nullopt;
}

std::optional<Clock::duration> Client::after_overload(const Request& request, const Response& response,
                                                      Clock::time_point sent, Tries& tries) {
  // A plain 500 is as often about the object as about the server.
  if (response.status == 500 && !response.retry_after) {
    if (++tries.total > 4) return std::nullopt;
    return backoff(tries.total);
  }
  if (!troubled_since_) troubled_since_ = sent;
  const Clock::duration delay = response.retry_after
                                    ? std::min<Clock::duration>(*response.retry_after, kLongestRetryAfter)
                                    : backoff(tries.in_vain + 1);
  if (scheduler_.now() > *troubled_since_ + kLongestOutage + delay) {
    give_up({fmt::format("{} refuses every request: {}; run again once it is well", settings_.server.origin(),
                         Refusal::of(response).message)});
  }
  if (window_.width() == 1 && (response.retry_after || response.status == 429)) window_.pause(delay);
  window_.narrow(sent);
  if (!may_try_again(request, tries, 10)) return std::nullopt;
  return std::max<Clock::duration>(delay, 25ms);
}

std::optional<Clock::duration> Client::after_redirect(Request& request, Response& response,
                                                      Tries& tries) const {
  std::string_view target = response.location;
  const std::string origin = settings_.server.origin();
  for (const std::string& own :
       {origin, origin.substr(0, origin.ends_with(":443") ? origin.size() - 4 : origin.size())}) {
    if (target.starts_with(own + "/")) target.remove_prefix(own.size());
  }
  if (target.starts_with(settings_.server.path + "/")) target.remove_prefix(settings_.server.path.size());
  const bool keeps_method = request.method == "GET" || response.status == 307 || response.status == 308;
  if (target.starts_with('/') && !target.starts_with("//") && !contains(target, " ") && keeps_method &&
      ++tries.total < 10) {
    request.path = target;
    return 0s;
  }
  response.body = "a redirect elsewhere, which kfast does not follow; correct the server's URL";
  return std::nullopt;
}

bool Client::may_try_again(const Request& request, Tries& tries, int most_in_vain) {
  const std::size_t successes = request.method == "GET" ? reads_done_ : writes_done_;
  tries.in_vain = std::exchange(tries.successes_seen, successes) == successes ? tries.in_vain + 1 : 0;
  return ++tries.total < kMostTries && tries.in_vain < most_in_vain;
}

Task<> Client::sleep(Clock::duration duration) {
  if (duration > 0s && (!failure_ || is_interrupted_)) {
    const Clock::duration capped = failure_ ? std::min<Clock::duration>(duration, 100ms) : duration;
    co_await scheduler_.sleep(capped);
  }
}

void Client::give_up(Error error) {
  if (failure_) return;
  failure_ = std::move(error);
  failed_at_ = scheduler_.now();
  transport_.cancel([](const Request& request) { return request.method == "GET" && !request.must_finish; });
  window_.resume();
  scheduler_.wake_sleepers();
}

void Client::wait_for_events() {
  watch_over_run();
  // A slow answer and a dead connection look the same until something quick is asked beside it.
  const Clock::duration silence = transport_.silence();
  const Clock::duration patience = large_answers_due_ > 0 && early_probes_ < 5
                                       ? kSilenceOfAStall * (1 << early_probes_)
                                       : Clock::duration(kSilenceBeforeProbe);
  if (silence > patience && transport_.multiplexes() && (!probe_ || probe_->await_ready())) {
    if (large_answers_due_ > 0) ++early_probes_;
    probe_.emplace(probe());
  }
  if (silence > (transport_.multiplexes() ? kSilenceOfTheDead : kSilenceOfTheDeadUnprobed))
    transport_.reconnect();
  transport_.poll(scheduler_.idle_time(50ms));
}

void Client::watch_over_run() {
  if (hooks_.stop.stop_requested() && !failure_) {
    is_interrupted_ = true;
    give_up({"interrupted"});
  }
  if (failure_ && scheduler_.now() > failed_at_ + kGraceAfterInterruption) {
    is_interrupted_ = false;
    transport_.reconnect();
  }
}

Task<> Client::probe() {
  const Request request{.path = "/version"};
  std::shared_ptr<const Identity> identity;
  co_await exchange(request, false, identity);
}

}  // namespace kfast
