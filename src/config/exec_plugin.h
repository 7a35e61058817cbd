#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>

#include "config/settings.h"

namespace kfast {

struct PluginAnswer {
  std::string token;
  std::string certificate_pem;
  std::string key_pem;
  std::optional<std::chrono::milliseconds> lifetime;
};

/// How a plugin fits into the run around it.
struct PluginCall {
  bool stdin_is_free = false;
  std::stop_token stop;
  std::chrono::milliseconds grace{};  ///< How long after `stop` it may still answer.
};

/// Runs `settings.user.exec`. No error quotes what the plugin wrote to its stdout.
Result<PluginAnswer> run_exec_plugin(const Settings& settings, const PluginCall& call);

}  // namespace kfast
