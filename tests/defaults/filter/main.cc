// Reads {"version": "1.34", "crds": [...], "objects": [...]}, and prints each object with its defaults on a
// line.

#include <iostream>
#include <sstream>

#include "defaults/defaults.h"
#include "schema/known_kinds.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

int refuse(std::string_view cause) {
  std::cerr << "defaults_filter: " << cause << '\n';
  return 1;
}

int filter(Value input) {
  const Result<int> minor = parse_minor_version(input["version"].text());
  if (!minor) return refuse("the input names no known version");
  KnownKinds known;
  known.use_builtin(*minor);
  for (const Value crd : input["crds"].items()) known.add_crd(crd);
  for (const Value object : input["objects"].items()) {
    const Resource* resource = known.resources.find(object["apiVersion"].text(), object["kind"].text());
    const KindSchema* schema = known.schemas.find(object["apiVersion"].text(), object["kind"].text());
    if (resource == nullptr || schema == nullptr) return refuse("unknown kind " + to_json(object["kind"]));
    Arena arena;
    std::cout << to_json(with_defaults(arena, object, *resource, *schema, *minor)) << '\n';
  }
  return 0;
}

}  // namespace
}  // namespace kfast

int main() {
  std::ostringstream text;
  text << std::cin.rdbuf();
  const auto input = kfast::JsonDocument::parse(text.str());
  return input ? kfast::filter(input->root()) : kfast::refuse("the input is not JSON");
}
