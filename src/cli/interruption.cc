#include "cli/interruption.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>

#include "base/time.h"

namespace kfast::cli {
namespace {

constexpr int kStopListening = SIGUSR2;

sigset_t heard_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, kStopListening}) sigaddset(&signals, signal);
  // Under nohup a hang-up is meant to be ignored.
  struct sigaction hang_up {};
  if (sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  return signals;
}

}  // namespace

Interruption::Interruption() {
  const sigset_t signals = heard_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  listener_ = std::thread([this] { listen(); });
}

Interruption::~Interruption() {
  pthread_kill(listener_.native_handle(), kStopListening);
  listener_.join();
}

void Interruption::listen() {
  const sigset_t signals = heard_signals();
  Clock::time_point first;
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal != kStopListening;) {
    if (signal_ == 0) {
      first = Clock::now();
      signal_ = signal;
      stop_.request_stop();
    } else if (Clock::now() > first + std::chrono::milliseconds(200)) {
      // Not sooner: `timeout` and CI runners signal both the process and its group.
      _exit(128 + signal);
    }
  }
}

}  // namespace kfast::cli
