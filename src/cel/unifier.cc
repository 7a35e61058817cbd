#include "cel/unifier.h"

namespace kfast::cel {
namespace {

bool is_open(const Type* type) { return type->kind == Kind::dyn || type->kind == Kind::variable; }

bool may_be_null(const Type* type) {
  const Kind kind = type->kind;
  return kind == Kind::null || kind == Kind::timestamp || kind == Kind::duration || kind >= Kind::optional;
}

bool says_no_more(const Type* type, const Type* other) {
  if (is_open(type) || is_open(other)) return is_open(type);
  if (type->kind != other->kind || type->element == nullptr) return is_same_type(type, other);
  return says_no_more(type->element, other->element) && (!type->key || says_no_more(type->key, other->key));
}

}  // namespace

bool is_same_type(const Type* left, const Type* right) {
  if (left == right) return true;
  if (left->kind != right->kind || left->kind == Kind::object || left->variable != right->variable)
    return false;
  return is_same_type(left->element, right->element) && is_same_type(left->key, right->key);
}

const Type* more_general(const Type* left, const Type* right) {
  return says_no_more(left, right) ? left : right;
}

const Type* Unifier::fresh_variable() {
  bindings_.push_back(nullptr);
  return types_.keep({.kind = Kind::variable, .variable = bindings_.size() - 1});
}

const Type* Unifier::rebuilt(const Type* type, const Type* key, const Type* element) {
  if (key == type->key && element == type->element) return type;
  steps_ += 8;
  return types_.keep({.kind = type->kind, .element = element, .key = key});
}

const Type* Unifier::instantiate(const Type* type, std::span<const Type*> variables) {
  if (type == nullptr) return nullptr;
  if (type->kind != Kind::variable) {
    return rebuilt(type, instantiate(type->key, variables), instantiate(type->element, variables));
  }
  const Type*& variable = variables[type->variable];
  if (variable == nullptr) variable = fresh_variable();
  return variable;
}

const Type* Unifier::resolved(const Type* type, bool is_final) {
  if (type == nullptr) return nullptr;
  if (++steps_ > kMostSteps) return plain(Kind::dyn);
  if (type->kind != Kind::variable)
    return rebuilt(type, resolved(type->key, is_final), resolved(type->element, is_final));
  if (const Type* bound = bindings_[type->variable]) return resolved(bound, is_final);
  return is_final ? plain(Kind::dyn) : type;
}

bool Unifier::unify(std::span<const Type* const> left, std::span<const Type* const> right) {
  undo_.clear();
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (agree(left[i], right[i])) continue;
    for (; !undo_.empty(); undo_.pop_back()) bindings_[undo_.back().first] = undo_.back().second;
    return false;
  }
  return true;
}

bool Unifier::agree(const Type* left, const Type* right) {
  if (left == right || ++steps_ > kMostSteps) return true;
  if (right->kind == Kind::variable) {
    if (bind(right, left)) return true;
    if (bindings_[right->variable] != nullptr) return false;
  }
  if (left->kind == Kind::variable) return bind(left, right);
  if (left->kind == Kind::dyn || right->kind == Kind::dyn) return true;
  if (left->kind == Kind::null || right->kind == Kind::null) {
    return right->kind != Kind::variable && may_be_null(left) && may_be_null(right);
  }
  if (left->kind != right->kind || left->kind == Kind::object) return false;
  return agree(left->key, right->key) && agree(left->element, right->element);
}

bool Unifier::bind(const Type* variable, const Type* type) {
  const Type* bound = bindings_[variable->variable];
  if (bound != nullptr) {
    if (!agree(type, bound)) return false;
    type = more_general(type, bound);
  }
  if (mentions(type, variable)) return bound != nullptr;
  undo_.emplace_back(variable->variable, bound);
  bindings_[variable->variable] = type;
  return true;
}

bool Unifier::mentions(const Type* type, const Type* variable) {
  if (type == nullptr) return false;
  if (type == variable || ++steps_ > kMostSteps) return true;
  if (type->kind == Kind::variable) return mentions(bindings_[type->variable], variable);
  return mentions(type->key, variable) || mentions(type->element, variable);
}

}  // namespace kfast::cel
