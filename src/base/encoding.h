#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kfast {

std::string encode_base64(std::string_view bytes);

/// Standard padded base64. Line breaks are skipped, as the API server skips them.
bool is_base64(std::string_view text);
std::optional<std::string> decode_base64(std::string_view text);

std::string encode_hex(std::string_view bytes);

/// Text for one segment of a URL's path, or one value of its query.
std::string encode_url_part(std::string_view text);

/// The digest's 32 bytes.
std::string sha256(std::string_view bytes);

}  // namespace kfast
