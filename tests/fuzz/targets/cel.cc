// Compiles any text as a rule, with and without the check of types, and evaluates what compiles.
#include <array>

#include "cel/program.h"
#include "fuzz/target.h"
#include "validate/custom/cel_schema.h"
#include "value/json_reader.h"

namespace kfast {
namespace {

constexpr std::string_view kSchemaAndObject = R"({
  "schema": {"type": "object", "properties": {
    "n": {"type": "integer"}, "x": {"type": "number"}, "s": {"type": "string"}, "absent": {"type": "string"},
    "either": {"x-kubernetes-int-or-string": true}, "any": {"x-kubernetes-preserve-unknown-fields": true},
    "when": {"type": "string", "format": "date-time"}, "a-b": {"type": "string", "format": "byte"},
    "labels": {"type": "object", "additionalProperties": {"type": "string"}},
    "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}},
    "keyed": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"],
              "items": {"type": "object", "properties": {"k": {"type": "integer"}}}}}},
  "object": {"metadata": {"name": "a"}, "n": 3, "x": 1, "s": "é/b", "either": "5%", "any": [{}],
             "when": "2030-01-02T03:04:05Z", "a-b": "YQ==", "labels": {"a": "b", "c": null},
             "set": ["a", "b"], "keyed": [{"k": 1}, {"k": 2}]}})";

struct Sample {
  JsonDocument document = JsonDocument::parse(std::string(kSchemaAndObject)).value();
  Value object = document["object"];
  cel::Types types;
  const cel::Type* type = cel_type_of_resource(document["schema"], types);
};

}  // namespace

void fuzz(std::string_view input) {
  static const Sample kSample;
  const std::array<cel::Variable, 1> variables = {{{"self", kSample.type}}};
  const auto untyped = cel::Program::compile(input, {.variables = variables, .checks_types = false});
  if (!untyped) return require(untyped.error().offset <= input.size(), "a fault lies within the text");

  const auto evaluate = [](const cel::Program& program) {
    cel::Workspace workspace(20'000);
    const cel::Datum self = cel::from_manifest(workspace, kSample.object, *kSample.type);
    return program.evaluate({&self, 1}, workspace).kind();
  };
  evaluate(*untyped);
  const auto typed = cel::Program::compile(input, {.variables = variables});
  if (!typed) return require(!typed.error().message.empty(), "a fault has a message");
  for (const int minor : {32, 34}) {
    const cel::Estimate cost = typed->estimated_cost({minor, kSample.type});
    require(cost.unknown_at.value_or(0) <= input.size(), "a value of unknown size lies within the text");
  }
  evaluate(*typed);
}

}  // namespace kfast
