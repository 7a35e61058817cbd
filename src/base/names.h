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

/// Lower-case letters, digits and inner `-` and `_`, of any length.
bool is_lower_case_word(std::string_view text);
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

/// A DNS label that starts with a letter, in any case.
bool is_kind_name(std::string_view text);
/// A DNS subdomain, a slash and a path, as controllers are named: `example.com/ingress`.
bool is_domain_and_path(std::string_view text);
bool is_signer_name(std::string_view text);

using NameShape = bool (*)(std::string_view);

/// Whether the text has the shape once it is in lower case.
bool holds_in_lower_case(NameShape holds, std::string_view text);
/// Whether it has the shape once `ending` is added.
bool holds_with_ending(NameShape holds, std::string_view text, std::string_view ending);
/// Whether the server takes it for the start of a name: it reads a final dash, and the character before
/// that, as one letter.
bool holds_as_prefix(NameShape holds, std::string_view text);

}  // namespace kfast
