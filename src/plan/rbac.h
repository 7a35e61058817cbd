#pragma once

#include <string_view>

#include "value/value.h"

namespace kfast {

constexpr std::string_view kRbacGroup = "rbac.authorization.k8s.io";

struct Right {
  std::string_view verb;
  std::string_view group;
  std::string_view resource;  ///< Or a URL.
  std::string_view name;      ///< Empty for all.
  bool is_url = false;
};

/// `rules` are those of a role, or of a rules review.
bool grants(Value rules, const Right& right);

/// `user` has a `username` and `groups`, as in a SelfSubjectReview.
bool binds(Value binding, Value user);

}  // namespace kfast
