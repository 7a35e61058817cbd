#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/time.h"
#include "config/settings.h"

namespace kfast {

/// Who a request says it comes from.
struct Identity {
  std::vector<std::string> headers;
  std::string certificate_pem;
  std::string key_pem;

  bool operator==(const Identity&) const = default;
};

/// Keeps the user's identity current: runs the exec plugin, or reads the token file, when it is due.
class Credentials {
 public:
  /// `stdin_is_free` is false if the manifests come from it. `stop` ends a plugin that does not answer.
  Credentials(const Settings& settings, bool stdin_is_free, std::stop_token stop)
      : settings_(settings), stdin_is_free_(stdin_is_free), stop_(std::move(stop)) {}

  /// May block while a plugin runs.
  Result<std::shared_ptr<const Identity>> current();

  /// Tells that the server took this identity.
  void accepted(const Identity& identity);

  /// Tells that the server answered 401, and says whether to try again with the one that is current.
  bool rejected(const Identity& identity);

 private:
  Result<Identity> obtain();

  const Settings& settings_;
  bool stdin_is_free_;
  std::stop_token stop_;
  std::shared_ptr<const Identity> identity_;
  Clock::time_point due_;
  bool is_on_probation_ = false;  // It replaced a rejected identity, and has not been accepted yet.
};

}  // namespace kfast
