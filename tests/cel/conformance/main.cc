// Runs the simple conformance tests of github.com/google/cel-spec: cel_conformance tests/simple/testdata
//
// The cases are evaluated without the check of types, since Kubernetes' checker is stricter than the
// language's. A case that expects an error passes on any error, but not on "not checked".
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "cel/collections.h"
#include "cel/comparison.h"
#include "cel/conformance/text_proto.h"
#include "cel/printing.h"
#include "cel/program.h"

namespace kfast::cel {
namespace {

// Cases, as `file/section/name` or the start of that, whose outcome on an API server is not the
// specification's. They are left out only if they do not pass.
struct Departure {
  std::string_view cases;
  std::string_view reason;
};
constexpr auto kDepartures = std::to_array<Departure>({
    {"bindings_ext/", "the rules of a CRD have no cel.bind"},
    {"fields/quoted_map_fields/", "Kubernetes has no field names in backquotes"},
    {"string_ext/reverse/", "Kubernetes cannot reverse a string"},
    {"string_ext/format/",
     "Kubernetes has an older format(), which prints lists, maps, %e and NaN otherwise"},
    {"string_ext/value_errors/indexof_out_of_range", "a search past the end of a string gives -1"},
    {"string_ext/value_errors/lastindexof_out_of_range", "a search past the end of a string gives -1"},
    {"fields/qualified_identifier_resolution/map_key_",
     "the server does not check the keys of a map as it builds it"},
    {"fields/qualified_identifier_resolution/map_value_repeat_key",
     "the server does not check the keys of a map as it builds it"},
    {"network_ext/ipv4/ipv4_equals_ipv6", "Kubernetes refuses IPv4 addresses mapped into IPv6"},
    {"network_ext/ipv4/ipv4_not_equals_ipv6", "Kubernetes refuses IPv4 addresses mapped into IPv6"},
    {"optionals/optionals/map_null_entry_no_such_key",
     "an optional field of a scalar is empty, not an error"},
    {"optionals/optionals/map_present_key_invalid_field",
     "an optional field of a scalar is empty, not an error"},
});

Datum datum_of(const ProtoField& value, Workspace& workspace) {
  if (value.fields.empty()) return Datum::unchecked("no value");
  const auto& [sort, scalar, fields] = value.fields[0];
  if (sort == "null_value") return {};
  if (sort == "bool_value") return Datum::of_bool(scalar == "true");
  if (sort == "int64_value") return Datum::of_integer(std::strtoll(scalar.c_str(), nullptr, 0));
  if (sort == "uint64_value") return Datum::of_unsigned(std::strtoull(scalar.c_str(), nullptr, 0));
  if (sort == "double_value") return Datum::of_real(std::strtod(scalar.c_str(), nullptr));
  if (sort == "string_value") return Datum::of_string(scalar);
  if (sort == "bytes_value") return Datum::of_text(Kind::bytes, scalar);
  for (int kind = 0; sort == "type_value" && kind <= static_cast<int>(Kind::format); ++kind) {
    if (name_of(static_cast<Kind>(kind)) == scalar) return Datum::of_type(static_cast<Kind>(kind));
  }
  std::vector<Datum> children;
  for (const ProtoField& child : fields) {
    if (sort == "map_value") children.push_back(datum_of(child["key"], workspace));
    children.push_back(datum_of(sort == "map_value" ? child["value"] : child, workspace));
  }
  if (sort == "map_value") return workspace.map(children);
  return sort == "list_value" ? workspace.list(children) : Datum::unchecked("unknown value");
}

// Stricter than CEL's equality, to which 1 and 1u are the same.
bool is_identical(Workspace& workspace, const Datum& left, const Datum& right) {
  if (left.kind() != right.kind()) return false;
  if (left.is(Kind::real) && std::isnan(left.real())) return std::isnan(right.real());
  if (!equal(workspace, left, right).is_true()) return false;
  for (std::size_t i = 0; (left.is(Kind::list) || left.is(Kind::map)) && i < left.size(); ++i) {
    const auto [key, value] =
        left.is(Kind::map) ? entry_at(workspace, left, i) : std::pair(Datum::of_size(i), left.child(i));
    if (!is_identical(workspace, value, look_up(workspace, right, key).value_or(Datum()))) return false;
  }
  return true;
}

// Empty if the case passes.
std::string failure_of(const ProtoField& test) {
  Workspace workspace;
  std::vector<Variable> variables;
  std::vector<Datum> values;
  for (const ProtoField& binding : test.fields) {
    if (binding.name != "bindings") continue;
    variables.push_back({binding["key"].scalar});
    values.push_back(datum_of(binding["value"]["value"], workspace));
  }
  const auto program = Program::compile(test["expr"].scalar, {.variables = variables, .checks_types = false});
  if (!program) return "does not compile: " + program.error().message;
  const Datum result = program->evaluate(values, workspace);
  const Datum expected = test["value"].exists() ? datum_of(test["value"], workspace) : Datum::of_bool(true);
  if (test["eval_error"].exists() ? result.is(Kind::error) : is_identical(workspace, result, expected))
    return {};
  return fmt::format("gives {} {}", name_of(result.kind()),
                     result.failed() ? result.text() : scalar_text(result).value_or(""));
}

bool needs_protobuf(const ProtoField& field) {
  if (field.name == "expr") {
    const auto program = Program::compile(field.scalar, {.checks_types = false});
    return !program && contains(program.error().message, "protobuf");
  }
  return field.name == "object_value" || std::ranges::any_of(field.fields, needs_protobuf);
}

std::string outcome_of(const std::string& name, const ProtoField& test) {
  if (needs_protobuf(test)) return "left out: they need protobuf messages";
  const std::string failure = failure_of(test);
  if (failure.empty()) return "passed";
  for (const Departure& departure : kDepartures) {
    if (name.starts_with(departure.cases)) return fmt::format("left out: {}", departure.reason);
  }
  fmt::print("{}: {}: {}\n", name, printable(test["expr"].scalar), printable(failure));
  return "failed";
}

int run_folder(const std::filesystem::path& folder) {
  std::error_code unreadable;
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder, unreadable), {});
  std::map<std::string, int> counts;
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".textproto") continue;
    const ProtoField file = ProtoField::parse(read_file(path).value());
    for (const ProtoField& section : file.fields) {
      for (const ProtoField& test : section.fields) {
        const std::string name =
            fmt::format("{}/{}/{}", path.stem().string(), section["name"].scalar, test["name"].scalar);
        if (test.name == "test") ++counts[outcome_of(name, test)];
      }
    }
  }
  for (const auto& [outcome, count] : counts) fmt::print("{:5} {}\n", count, outcome);
  if (counts.empty()) fmt::print(stderr, "{} holds no cases\n", folder.string());
  return counts.empty() ? 2 : counts.contains("failed") ? 1 : 0;
}

}  // namespace
}  // namespace kfast::cel

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a crash fails the run.
  if (count == 2) return kfast::cel::run_folder(arguments[1]);
  fmt::print(stderr, "usage: cel_conformance FOLDER\n");
  return 2;
}
