#include "value/yaml_index.h"

#include <algorithm>
#include <array>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace kfast {
namespace {

// Which of 64 bytes are of each sort.
struct ByteSorts {
  std::uint64_t newlines = 0;
  std::uint64_t spaces = 0;
  std::uint64_t colons = 0;
  std::uint64_t hashes = 0;
  std::uint64_t printable = 0;
};

ByteSorts sort_bytes_portably(const char* bytes) {
  ByteSorts sorts;
  for (unsigned i = 0; i < 64; ++i) {
    const char c = bytes[i];
    sorts.newlines |= std::uint64_t{c == '\n'} << i;
    sorts.spaces |= std::uint64_t{c == ' '} << i;
    sorts.colons |= std::uint64_t{c == ':'} << i;
    sorts.hashes |= std::uint64_t{c == '#'} << i;
    sorts.printable |= std::uint64_t{c >= ' ' && c <= '~'} << i;
  }
  return sorts;
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] inline std::uint64_t top_bits(__m256i bytes, unsigned shift) {
  return std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes))} << shift;
}

[[gnu::target("avx2")]] ByteSorts sort_bytes_with_avx2(const char* bytes) {
  ByteSorts sorts;
#pragma GCC unroll 2
  for (unsigned i = 0; i < 64; i += 32) {
    const __m256i half = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + i));
    sorts.newlines |= top_bits(_mm256_cmpeq_epi8(half, _mm256_set1_epi8('\n')), i);
    sorts.spaces |= top_bits(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(' ')), i);
    sorts.colons |= top_bits(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(':')), i);
    sorts.hashes |= top_bits(_mm256_cmpeq_epi8(half, _mm256_set1_epi8('#')), i);
    // The comparison is signed, so bytes from 0x80 count as below the space.
    sorts.printable |= top_bits(_mm256_cmpgt_epi8(half, _mm256_set1_epi8(' ' - 1)), i) &
                       ~top_bits(_mm256_cmpeq_epi8(half, _mm256_set1_epi8(0x7f)), i);
  }
  return sorts;
}
#endif

auto byte_sorter([[maybe_unused]] YamlIndex::Instructions instructions) {
#if defined(__x86_64__)
  if (instructions == YamlIndex::Instructions::best_available && __builtin_cpu_supports("avx2")) {
    return sort_bytes_with_avx2;
  }
#endif
  return sort_bytes_portably;
}

}  // namespace

YamlIndex::YamlIndex(std::string_view text, Instructions instructions)
    : blocks_(std::make_unique_for_overwrite<Block[]>(text.size() / 64 + 1)) {
  const auto sort_bytes = byte_sorter(instructions);
  std::array<char, 64> tail{};
  tail.fill('\n');
  text.copy(tail.data(), tail.size(), text.size() / 64 * 64);
  std::uint64_t follows_space = 0;
  for (std::size_t start = 0; start <= text.size(); start += 64) {
    const std::size_t end = start + 64;
    const ByteSorts sorts = sort_bytes(end <= text.size() ? text.data() + start : tail.data());
    const std::uint64_t blank_follows = end >= text.size() || text[end] == ' ' || text[end] == '\n' ? 1 : 0;
    const std::uint64_t before_blanks = (sorts.spaces | sorts.newlines) >> 1 | blank_follows << 63;
    const std::uint64_t after_spaces = sorts.spaces << 1 | follows_space;
    follows_space = sorts.spaces >> 63;
    blocks_[start / 64] = {sorts.newlines | (sorts.colons & before_blanks) | (sorts.hashes & after_spaces),
                           sorts.newlines, ~sorts.spaces, ~(sorts.printable | sorts.newlines)};
  }
}

std::size_t YamlIndex::next_unusual(std::size_t from, std::size_t end) const {
  for (; from < end; from = from / 64 * 64 + 64) {
    const std::uint64_t bits = blocks_[from / 64].unusual >> (from % 64);
    if (bits != 0) return std::min(from + std::countr_zero(bits), end);
  }
  return end;
}

}  // namespace kfast
