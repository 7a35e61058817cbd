#include "validate/volume/common.h"

#include "base/pieces.h"
#include "validate/comparisons.h"

namespace kfast::rules::volume {

bool has_no_parent_step(std::string_view path) {
  for (const std::string_view step : Pieces(path, '/')) {
    if (step == "..") return false;
  }
  return true;
}

void check_access_modes(const Field& modes) {
  require(modes);
  const bool is_exclusive = lists(modes.value(), "ReadWriteOncePod");
  for (const Field mode : modes.items()) {
    if (check_one_of(mode, mode.text(),
                     {"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"}) &&
        is_exclusive && mode.text() != "ReadWriteOncePod") {
      mode.reject(Rule::forbidden_field, "is not allowed together with ReadWriteOncePod");
    }
  }
}

void check_volume_mode(const Field& mode) { check_one_of_if_set(mode, {"Filesystem", "Block"}); }

void check_storage_size(const Field& size) {
  if (require(size) && quantity_of(size.value()) <= Quantity()) size.reject("must be more than zero");
}

}  // namespace kfast::rules::volume
