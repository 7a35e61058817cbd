#include "report/finding_json.h"

#include "report/finding_text.h"

namespace kfast {

MapBuilder location_json(const Location& location) {
  return MapBuilder()
      .add("file", location.file)
      .add("line", Value::of_integer(location.line))
      .add("column", Value::of_integer(location.column));
}

Value finding_json(Arena& arena, const Finding& finding) {
  return location_json(finding.location)
      .add("severity", to_string(finding.severity))
      .add("rule", finding.rule)
      .add("kind", finding.kind)
      .add("name", finding.name)
      .add("namespace", finding.namespace_name)
      .add("field", finding.field)
      .add("message", finding.message)
      .add("hint", finding.hint)
      .build(arena);
}

}  // namespace kfast
