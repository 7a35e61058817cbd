#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace kfast {

/// The defaults that kubectl's preferences give to the flags of one command.
struct FlagDefaults {
  std::string file;
  std::vector<std::pair<std::string, std::string>> values;  ///< By the flag's long name.
};

/// Reads `path`, else $KUBERC, else ~/.kube/kuberc if it exists. KUBERC=off means none.
Result<FlagDefaults> load_flag_defaults(const std::string& path, std::string_view command);

/// Fails unless the same file lets this credential plugin run.
Result<> check_plugin_policy(const std::string& path, const std::string& plugin);

}  // namespace kfast
