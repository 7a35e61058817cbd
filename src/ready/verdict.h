#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace kfast::ready {

enum class State : std::uint8_t {
  ready,
  /// Nothing speaks against it, but its controller may be about to. Ready once it has stayed so for a
  /// moment, or when the time is up.
  likely_ready,
  /// Its kind promises a status that nobody has written, and some controllers never do. Ready, with the
  /// reason as a warning, only once it has stayed so for long. Not ready when the time is up.
  silent,
  waiting,
  failed,  ///< For good, so the wait ends.
};

/// The texts may quote the cluster: mask Secrets in them and make them printable before showing them.
struct Verdict {
  State state = State::ready;
  std::string reason;   ///< Empty if it is ready.
  std::string warning;  ///< Why an object that counts as ready is not running what its manifest says.
};

inline Verdict waiting(std::string reason) { return {State::waiting, std::move(reason)}; }
inline Verdict failed(std::string reason) { return {State::failed, std::move(reason)}; }
inline Verdict ready_with_warning(std::string warning) { return {State::ready, {}, std::move(warning)}; }
inline Verdict unobserved() { return waiting("its controller has not seen this generation yet"); }

}  // namespace kfast::ready
