#pragma once

#include <random>
#include <string>
#include <string_view>

namespace kfast {

/// Of the characters that the server uses in generated names.
inline std::string random_name(std::size_t length) {
  constexpr std::string_view kLetters = "bcdfghjklmnpqrstvwxz2456789";
  std::random_device device;
  std::string name(length, ' ');
  for (char& letter : name) letter = kLetters[device() % kLetters.size()];
  return name;
}

}  // namespace kfast
