#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace kfast {

/// Memory that is handed out in order and released all at once. What it hands out stays where it is
/// when the arena is moved. For one thread at a time.
class Arena {
 public:
  explicit Arena(std::size_t first_block = 4096) : next_block_(first_block) {}
  Arena(Arena&&) noexcept = default;
  Arena& operator=(Arena&&) noexcept = default;

  /// Room for `count` items, not initialised.
  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= kAlignment);
    const std::size_t size = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (size > left_) grow(size);
    left_ -= size;
    std::byte* room = next_;
    next_ += size;
    return reinterpret_cast<T*>(room);
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    T* room = allocate<T>(items.size());
    if (!items.empty()) std::memcpy(room, items.data(), items.size_bytes());
    return {room, items.size()};
  }

  std::string_view copy(std::string_view text) {
    return {copy(std::span<const char>(text)).data(), text.size()};
  }

 private:
  static constexpr std::size_t kAlignment = 8;

  void grow(std::size_t at_least);

  std::vector<std::unique_ptr<std::byte[]>> blocks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t next_block_;
};

}  // namespace kfast
