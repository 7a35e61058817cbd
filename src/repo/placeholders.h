#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kfast::repo {

/// Whether the text has a `${VAR}` of Flux in it, with or without a default. `$${VAR}` is none.
bool has_variable(std::string_view text);

/// Short words that fit any name, and stand for variables and ciphertexts while objects are judged.
class Placeholders {
 public:
  struct Filled {
    std::string text;
    /// What was written before the first variable, and after the last.
    std::string_view prefix;
    std::string_view suffix;
    std::size_t number = 0;  ///< Of the first variable, from 1.
  };

  /// The same variable always gets the same word.
  Filled fill(std::string_view text);
  Filled fill_ciphertext();

  /// Puts the variables back into a message, without their defaults.
  void restore(std::string& text) const;

 private:
  std::map<std::string_view, std::size_t> numbers_;
  std::vector<std::string> shown_;
};

}  // namespace kfast::repo
