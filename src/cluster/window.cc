#include "cluster/window.h"

#include <algorithm>

namespace kfast {

Task<> Window::enter() {
  while (true) {
    if (inside_ < width_) {
      ++inside_;
    } else {
      co_await has_room_.wait();
    }
    if (scheduler_.now() >= paused_until_) co_return;
    while (scheduler_.now() < paused_until_) co_await scheduler_.sleep(paused_until_ - scheduler_.now());
    if (inside_ <= width_) co_return;
    leave();
  }
}

void Window::leave() {
  --inside_;
  admit_waiting();
}

// A waiter's place is taken for it here, so that no newcomer can slip in before it wakes.
void Window::admit_waiting() {
  while (inside_ < width_ && has_room_.notify_one()) ++inside_;
}

void Window::succeeded() {
  constexpr auto kCalm = std::chrono::seconds(1);
  constexpr std::size_t kSuccessesPerStep = 3;
  if (width_ == widest_ || scheduler_.now() < narrowed_at_ + kCalm || ++successes_ % kSuccessesPerStep != 0)
    return;
  ++width_;
  admit_waiting();
}

void Window::narrow(Clock::time_point sent) {
  // The refusals of one burst halve the window once, and then take it down to what the server held.
  const bool is_new_burst = sent > narrowed_at_;
  width_ = std::max<std::size_t>(is_new_burst ? width_ / 2 : width_ - 1, 1);
  if (is_new_burst) narrowed_at_ = scheduler_.now();
}

void Window::pause(Clock::duration duration) {
  width_ = 1;
  paused_until_ = std::max(paused_until_, scheduler_.now() + duration);
}

void Window::resize(std::size_t width) {
  width_ = std::clamp<std::size_t>(width, 1, widest_);
  admit_waiting();
}

void Window::limit_to(std::size_t widest) {
  widest_ = std::min(widest_, widest);
  width_ = std::min(width_, widest_);
}

}  // namespace kfast
