#include "base/encoding.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "base/text.h"

namespace kfast {
namespace {

const unsigned char* as_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* as_writable_bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(as_writable_bytes(text), as_bytes(bytes), static_cast<int>(bytes.size())));
  return text;
}

bool is_base64(std::string_view text) {
  std::size_t digits = 0;
  std::size_t padding = 0;
  for (const char c : text) {
    if (padding == 0 && (is_alphanumeric(c) || c == '+' || c == '/')) {
      ++digits;
    } else if (c == '=') {
      ++padding;
    } else if (c != '\n' && c != '\r') {
      return false;
    }
  }
  return padding <= 2 && (digits + padding) % 4 == 0;
}

std::optional<std::string> decode_base64(std::string_view text) {
  // OpenSSL takes blanks at the ends and padding anywhere; the server does not.
  if (!is_base64(text)) return std::nullopt;
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c == '\n' || c == '\r'; });
  const std::size_t padding = digits.ends_with("==") ? 2 : digits.ends_with('=') ? 1 : 0;
  std::string bytes(digits.size() / 4 * 3, '\0');
  EVP_DecodeBlock(as_writable_bytes(bytes), as_bytes(digits), static_cast<int>(digits.size()));
  bytes.resize(bytes.size() - padding);
  return bytes;
}

std::string encode_hex(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

std::string encode_url_part(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (is_alphanumeric(c) || c == '-' || c == '.' || c == '_' || c == '~') {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(as_bytes(bytes), bytes.size(), as_writable_bytes(digest));
  return digest;
}

}  // namespace kfast
