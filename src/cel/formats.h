#pragma once

#include <string_view>

// The formats of strings that rules in CEL share with the `format` of a schema.
namespace kfast::cel {

bool fits_uri(std::string_view text);
bool fits_uuid(std::string_view text);
bool fits_base64(std::string_view text);
bool fits_date(std::string_view text);
bool fits_date_time(std::string_view text);

}  // namespace kfast::cel
