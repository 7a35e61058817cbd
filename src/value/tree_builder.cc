#include "value/tree_builder.h"

#include <fmt/core.h>

#include <algorithm>

namespace kfast {

tl::unexpected<SyntaxError> syntax_error(std::size_t offset, std::string message, SyntaxError::Cause cause) {
  return tl::unexpected(SyntaxError{static_cast<std::uint32_t>(offset), std::move(message), cause});
}

tl::unexpected<SyntaxError> not_utf8(std::size_t offset) {
  return syntax_error(offset, "not valid UTF-8", SyntaxError::Cause::encoding);
}

tl::unexpected<SyntaxError> too_deep(std::size_t offset) {
  return syntax_error(offset,
                      fmt::format("lists and maps are nested deeper than the limit of {} levels", kMaxDepth),
                      SyntaxError::Cause::limit);
}

void TreeBuilder::drop_overridden(std::size_t opened) {
  std::ranges::stable_sort(members_since(opened), {}, &Member::name);
  std::size_t kept = opened;
  for (std::size_t i = opened; i < member_count_; ++i) {
    if (i + 1 < member_count_ && members_[i].name() == members_[i + 1].name()) {
      duplicates_.push_back({members_[i].key, members_[i + 1].key});
    } else {
      members_[kept++] = members_[i];
    }
  }
  member_count_ = kept;
}

}  // namespace kfast
