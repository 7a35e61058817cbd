#pragma once

#include <string_view>

namespace kfast {

/// The pieces between separators, empty ones included, for a range-based loop that allocates nothing.
/// Empty text has one piece.
class Pieces {
 public:
  struct End {};

  Pieces(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  [[nodiscard]] Pieces begin() const { return *this; }
  [[nodiscard]] End end() const { return {}; }
  bool operator!=(End /*end*/) const { return !is_done_; }
  std::string_view operator*() const { return rest_.substr(0, rest_.find(separator_)); }
  void operator++() {
    const std::size_t at = rest_.find(separator_);
    is_done_ = at == std::string_view::npos;
    if (!is_done_) rest_.remove_prefix(at + 1);
  }

 private:
  std::string_view rest_;
  char separator_;
  bool is_done_ = false;
};

}  // namespace kfast
