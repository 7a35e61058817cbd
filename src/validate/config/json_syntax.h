#pragma once

#include <string_view>

namespace kfast::rules::config {

/// Whether the text is one JSON object, or `null`. As lenient as the server, which unlike our reader
/// takes broken UTF-8, lone surrogates and integers of any size.
bool is_json_object(std::string_view text);

}  // namespace kfast::rules::config
