#include "report/jsonpath.h"

#include "fuzz/target.h"
#include "value/json_reader.h"

namespace kfast {

void fuzz(std::string_view input) {
  // Longer templates add only run time, through ranges inside ranges.
  const Result<JsonPath> path = JsonPath::parse(input.substr(0, 96));
  if (!path) return;
  const auto object =
      JsonDocument::parse(R"({"kind":"List","items":[{"name":"a","n":1,"ok":true},{"n":2.5},null]})");
  const Result<std::string> strict = path->render(object->root(), true);
  const Result<std::string> lenient = path->render(object->root(), false);
  require(!strict || (lenient && *strict == *lenient),
          "what needs no missing key does not depend on allowing them");
}

}  // namespace kfast
