#pragma once

#include <span>
#include <string>

#include "node/swap_table.h"

namespace kfast {

/// A heading and aligned columns, safe for a terminal.
std::string swap_table_text(const node::SwapTable& table);

/// A JSON list with an object for each table.
std::string swap_tables_json(std::span<const node::SwapTable> tables);

}  // namespace kfast
