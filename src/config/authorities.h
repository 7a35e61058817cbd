#pragma once

#include <optional>
#include <string>

namespace kfast {

/// The certificates to trust, in PEM, if SSL_CERT_FILE or SSL_CERT_DIR is set. As in kubectl, the first
/// replaces only the system's bundle and the second only its folders, and what cannot be read is skipped.
std::optional<std::string> authorities_from_environment();

}  // namespace kfast
