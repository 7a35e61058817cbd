#pragma once

#include "validate/checks.h"

namespace kfast::custom {

/// The rule for a `format` of strings. Null for one that the server does not enforce.
const rules::TextRule* find_format(std::string_view name);

/// An address as in a mail header, with or without a name before it.
bool is_email_address(std::string_view text);

}  // namespace kfast::custom
