#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "config/settings.h"

namespace kfast {

struct PluginAnswer {
  std::string token;
  std::string certificate_pem;
  std::string key_pem;
  std::optional<std::chrono::milliseconds> lifetime;
};

/// Runs `settings.user.exec`. No error quotes what the plugin wrote to its stdout.
Result<PluginAnswer> run_exec_plugin(const Settings& settings, bool stdin_is_free);

}  // namespace kfast
