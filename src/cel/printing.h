#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "cel/datum.h"

namespace kfast::cel {

/// What `string(value)` gives for a bool, number, text, timestamp or duration; nothing for other kinds.
std::optional<std::string> scalar_text(const Datum& value);

/// In double quotes, with escapes.
std::string quoted(std::string_view text);

/// A piece of a template for `format`: text, and then a clause such as `%.2f` unless it is the last.
struct Clause {
  std::string before;
  char verb = 0;
  std::optional<std::int64_t> precision;

  /// Whether the verb prints values of this kind.
  [[nodiscard]] bool takes(Kind kind) const;
};

Result<std::vector<Clause>> parse_template(std::string_view text);

/// `text.format(values)`, as the version of that function in Kubernetes prints.
Datum fill_template(Workspace& workspace, std::string_view text, const Datum& values);

}  // namespace kfast::cel
