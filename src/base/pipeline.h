#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace kfast {

/// The cores that this process may use, at most 8: past that, reading the input is the limit.
unsigned usable_cores();

/// Works on jobs with all cores and delivers the products in the jobs' order, in bounded memory.
/// `next` and `deliver` each run one call at a time, `work` many at once; any thread may make the call.
template <class Job, class Product>
class Pipeline {
 public:
  Pipeline(std::function<std::optional<Job>()> next, std::function<Product(Job)> work,
           std::function<void(Product)> deliver)
      : next_(std::move(next)), work_(std::move(work)), deliver_(std::move(deliver)) {}

  /// Returns when `next` has run dry and everything is delivered.
  void run() {
    // Small inputs are done before a thread would have started.
    constexpr int kJobsAlone = 2;
    for (int i = 0; i < kJobsAlone; ++i) {
      if (!step()) return;
    }
    const auto toil = [this] {
      while (step()) {
      }
    };
    std::vector<std::jthread> threads;
    for (unsigned i = usable_cores(); i > 1; --i) threads.emplace_back(toil);
    toil();
  }

 private:
  static constexpr std::size_t kMostWaiting = 16;

  bool step() {
    std::unique_lock taking(taking_);
    std::optional<Job> job = is_dry_ ? std::nullopt : next_();
    is_dry_ = !job;
    if (is_dry_) return false;
    std::optional<Product>& slot = reserve_slot();
    taking.unlock();

    Product product = work_(std::move(*job));

    std::unique_lock queueing(queueing_);
    slot = std::move(product);
    if (std::exchange(is_delivering_, true)) return true;
    while (!waiting_.empty() && waiting_.front()) {
      Product ready = std::move(*waiting_.front());
      waiting_.pop_front();
      queueing.unlock();
      has_room_.notify_one();
      deliver_(std::move(ready));
      queueing.lock();
    }
    is_delivering_ = false;
    return true;
  }

  std::optional<Product>& reserve_slot() {
    std::unique_lock queueing(queueing_);
    has_room_.wait(queueing, [this] { return waiting_.size() < kMostWaiting; });
    return waiting_.emplace_back();
  }

  std::function<std::optional<Job>()> next_;
  std::function<Product(Job)> work_;
  std::function<void(Product)> deliver_;

  std::mutex taking_;
  bool is_dry_ = false;

  std::mutex queueing_;
  std::condition_variable has_room_;
  std::deque<std::optional<Product>> waiting_;
  bool is_delivering_ = false;
};

}  // namespace kfast
