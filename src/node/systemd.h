#pragma once

#include <string>
#include <vector>

#include "node/root.h"

namespace kfast::node {

struct Directive {
  std::string value;
  Place place;
};

/// Whether the root holds any of systemd's unit folders.
bool has_units(const Root& root);

/// The values of `key` in a unit and its drop-ins, in order. An empty value clears those before it.
std::vector<Directive> read_directive(const Root& root, std::string_view unit, std::string_view section,
                                      std::string_view key);

/// The `.swap` units that are enabled.
std::vector<std::string> enabled_swap_units(const Root& root);

}  // namespace kfast::node
