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
  MapBuilder json = location_json(finding.location);
  json.add("severity", to_string(finding.severity))
      .add("rule", finding.rule)
      .add("kind", finding.kind)
      .add("name", finding.name)
      .add("namespace", finding.namespace_name)
      .add("field", finding.field)
      .add("message", finding.message)
      .add("hint", finding.hint);
  add_origin(json, finding);
  return json.build(arena);
}

void add_origin(MapBuilder& json, const Finding& finding) {
  if (!finding.overlay.empty()) {
    json.add("overlay", finding.overlay)
        .add("overlayCount", Value::of_integer(static_cast<std::int64_t>(finding.overlay_count)));
  }
  if (!finding.helm_template.empty()) json.add("template", finding.helm_template);
}

}  // namespace kfast
