#pragma once

#include <coroutine>
#include <exception>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace kfast {

template <class T>
struct TaskResult {
  void return_value(T returned) { value.emplace(std::move(returned)); }
  T take() { return std::move(*value); }

  std::optional<T> value;
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void take() {}
};

/// A coroutine that starts when it is called and runs until it has to wait. All tasks of a run share
/// one thread, so they need no locks. To do two things at once, call both and then await both.
///
/// A task must be awaited before it, or anything that it refers to, goes away. GCC 12 destroys a
/// braced temporary inside a `co_await` expression twice, so give such arguments a name first.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : TaskResult<T> {
    struct Handover : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> done) noexcept {
        return done.promise().waiter;
      }
    };

    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    Handover final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::terminate(); }

    std::coroutine_handle<> waiter = std::noop_coroutine();
  };

  Task(Task&& other) noexcept : coroutine_(std::exchange(other.coroutine_, {})) {}
  ~Task() {
    if (coroutine_) coroutine_.destroy();
  }

  [[nodiscard]] bool await_ready() const { return coroutine_.done(); }
  void await_suspend(std::coroutine_handle<> waiter) { coroutine_.promise().waiter = waiter; }
  T await_resume() { return coroutine_.promise().take(); }

 private:
  explicit Task(std::coroutine_handle<promise_type> coroutine) : coroutine_(coroutine) {}

  std::coroutine_handle<promise_type> coroutine_;
};

Task<> all_of(std::vector<Task<>> tasks);

/// Runs `job(0)` to `job(count - 1)` in order, at most `limit` at a time.
Task<> for_each_index(std::size_t count, std::size_t limit, std::function<Task<>(std::size_t)> job);

}  // namespace kfast
