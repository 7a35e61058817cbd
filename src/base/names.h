#pragma once

#include <string_view>

// The shapes of names in Kubernetes.
namespace kfast {

/// At most 63 lower-case letters, digits and inner dashes (RFC 1123).
bool is_dns_label(std::string_view text);

/// A DNS label that starts with a letter (RFC 1035).
bool is_dns_1035_label(std::string_view text);

/// Labels of any length joined by dots, at most 253 characters in all.
bool is_dns_subdomain(std::string_view text);

/// A label key: a non-empty label value, with a DNS subdomain and a slash before it or without.
bool is_qualified_name(std::string_view text);

/// At most 63 letters, digits and inner `-`, `_` and `.`; may be empty.
bool is_label_value(std::string_view text);

/// Fit to be one segment of a URL's path: not `.` or `..`, and without `/` and `%`.
bool is_path_segment(std::string_view text);

/// A key of a ConfigMap or a Secret.
bool is_data_key(std::string_view text);

/// The name of a storage or device driver: a DNS subdomain in any case, of at most 63 characters.
bool is_driver_name(std::string_view text);

/// Whether the text has one of these shapes once it is in lower case.
bool holds_in_lower_case(bool (*holds)(std::string_view), std::string_view text);

}  // namespace kfast
