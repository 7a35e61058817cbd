#include "cel/sizes.h"

#include <algorithm>
#include <cmath>

namespace kfast::cel {
namespace {

const Type* type_after_step(const Type& type, std::string_view step, const CostModel& model) {
  if (step == SizePath::kElement) return type.element;
  if (step == SizePath::kKey) return type.key;
  if (type.kind == Kind::map) return type.element == model.selectable_value ? type.element : nullptr;
  // The server has sizes only under the escaped names, such as `__namespace__`.
  const Type* property = is_reserved_word(step) ? nullptr : type.property(unescape_property(step));
  return property != nullptr && property->is_visible() ? property : nullptr;
}

}  // namespace

Estimate Estimate::scaled(double factor) const {
  const double product = std::ceil(static_cast<double>(value) * factor);
  return {product >= 0x1p64 ? UINT64_MAX : static_cast<std::uint64_t>(product), factors, unknown_at};
}

Estimate operator+(const Estimate& left, const Estimate& right) {
  Estimate sum = larger_of(left, right);
  if (__builtin_add_overflow(left.value, right.value, &sum.value)) sum.value = UINT64_MAX;
  return sum;
}

Estimate operator*(const Estimate& left, const Estimate& right) {
  Estimate product = left;
  if (__builtin_mul_overflow(left.value, right.value, &product.value)) product.value = UINT64_MAX;
  if (!product.unknown_at) product.unknown_at = right.unknown_at;
  for (const Type* factor : right.factors) {
    auto* place = std::ranges::find_if(product.factors,
                                       [&](const Type* each) { return each == nullptr || each == factor; });
    if (place != product.factors.end()) *place = factor;
  }
  return product;
}

Size operator+(const Size& left, const Size& right) {
  return {(Estimate{left.least} + right.least).value, left.most + right.most};
}

Size operator*(const Size& left, const Size& right) {
  return {(Estimate{left.least} * Estimate{right.least}).value, left.most * right.most};
}

Size either_size(const Size& one, const Size& other) {
  return {std::min(one.least, other.least), larger_of(one.most, other.most)};
}

SizePath SizePath::then(std::string_view step) const {
  SizePath longer = *this;
  if (length_ == 0 || length_ == steps_->size()) {
    longer.steps_ = std::make_shared<std::vector<std::string_view>>(std::max<std::size_t>(2 * length_, 1));
    if (length_ > 0) std::ranges::copy(*steps_, longer.steps_->begin());
  }
  (*longer.steps_)[longer.length_++] = step;
  return longer;
}

const Type* SizePath::follow(const CostModel& model) const {
  if (length_ == 0 || (!model.root_name.empty() && steps_->front() != model.root_name)) return nullptr;
  const Type* type = model.root;
  for (std::size_t i = 1; i < length_ && type != nullptr; ++i)
    type = type_after_step(*type, (*steps_)[i], model);
  return type;
}

std::optional<Size> declared_size(const Type* type) {
  if (type == nullptr) return std::nullopt;
  return Size{0, {type->max_size, {type->max_size > 1 ? type : nullptr}}};
}

}  // namespace kfast::cel
