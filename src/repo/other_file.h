#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kfast::repo {

/// Why a YAML or JSON file is not judged as a manifest.
enum class Reason : std::uint8_t {
  ignored_by_git,
  ignored_by_flag,
  special_file,
  patch,
  generator_input,
  kustomize_settings,
  unused_component,
  chart,
  template_file,
  tool_settings,
  encrypted,
  fragment,
  no_object,
};

std::string_view describe(Reason reason);

/// A folder that is ignored counts as one, and is not entered.
struct OtherFile {
  std::string path;
  Reason reason;
};

}  // namespace kfast::repo
