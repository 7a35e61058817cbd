#pragma once

#include "cel/type.h"

namespace kfast::rules::cluster {

/// The variable `device` of a selector, with the sizes that the server's estimate of cost assumes.
struct DeviceType {
  DeviceType();

  cel::Types types;
  const cel::Type* attribute = nullptr;
  const cel::Type* device = nullptr;
};

}  // namespace kfast::rules::cluster
