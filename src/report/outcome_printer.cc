#include "report/outcome_printer.h"

#include <array>

#include "base/files.h"
#include "base/text.h"
#include "manifest/metadata.h"
#include "value/edit.h"
#include "value/json_reader.h"
#include "value/json_writer.h"
#include "value/kyaml_writer.h"
#include "value/yaml_writer.h"

namespace kfast {

std::string_view to_string(Outcome::Action action) {
  constexpr std::array<std::string_view, 7> kWords = {"created", "configured", "unchanged", "applied",
                                                      "pruned",  "deleted",    "failed"};
  return kWords[static_cast<std::size_t>(action)];
}

Result<OutcomePrinter> OutcomePrinter::create(Style style) {
  if (!style.template_text.empty())
    style.format = (style.format.empty() ? "go-template" : style.format) + "=" + style.template_text;
  if (!contains(style.format, "=")) style.format = to_lower(style.format);
  OutcomePrinter printer(std::move(style));
  const auto [name, argument] = cut(printer.style_.format, '=');
  if (is_one_of(printer.style_.format, {"", "name", "json", "yaml", "kyaml"})) return printer;
  if (name != "jsonpath" && name != "jsonpath-file") {
    return fail(
        "kfast does not have the output format \"{}\"; use name, json, yaml, kyaml, jsonpath=... or "
        "jsonpath-file=...",
        name);
  }
  const Result<std::string> text =
      name == "jsonpath" ? std::string(argument) : read_file(std::string(argument));
  if (!text) return pass_on(text);
  Result<JsonPath> parsed = JsonPath::parse(*text);
  if (!parsed) return pass_on(parsed);
  printer.template_ = std::move(*parsed);
  return printer;
}

void OutcomePrinter::print(Output& output, const Outcome& outcome) {
  if (outcome.action == Outcome::Action::failed) return;
  if (needs_objects()) {
    (outcome.action == Outcome::Action::pruned ? pruned_ : applied_).push_back(outcome.object);
  } else {
    output.write(printable(line_for(outcome)) + "\n");
  }
}

std::string OutcomePrinter::line_for(const Outcome& outcome) const {
  constexpr std::array<std::string_view, 3> kSuffixes = {"", " (dry run)", " (server dry run)"};
  const std::string_view suffix = kSuffixes[static_cast<std::size_t>(style_.dry_run)];
  std::string kind = to_lower(outcome.kind);
  if (contains(outcome.api_version, "/")) kind.append(".").append(cut(outcome.api_version, '/').first);
  if (style_.format == "name") return kind + "/" + outcome.name;
  if (outcome.action == Outcome::Action::deleted) {
    const std::string where =
        outcome.namespace_name.empty() ? "" : fmt::format(" from {} namespace", outcome.namespace_name);
    return fmt::format("{} \"{}\" {}deleted{}{}", kind, outcome.name,
                       style_.is_forced_deletion ? "force " : "", where, suffix);
  }
  const bool is_server_side = style_.is_server_side && outcome.action != Outcome::Action::pruned;
  return fmt::format("{}/{} {}{}", kind, outcome.name,
                     is_server_side ? "serverside-applied" : to_string(outcome.action), suffix);
}

Result<> OutcomePrinter::finish(Output& output) {
  Result<> printed = applied_.empty() ? Result<>() : print_objects(output, std::exchange(applied_, {}));
  for (const std::string& object : pruned_) {
    if (printed) printed = print_objects(output, {&object, 1});
  }
  return printed;
}

// Two or more form a List.
Result<> OutcomePrinter::print_objects(Output& output, std::span<const std::string> objects) {
  const Result<JsonDocument> parsed = JsonDocument::parse("[" + join(objects, ",") + "]");
  if (!parsed) return pass_on(parsed);
  Arena arena;
  std::vector<Value> shown;
  for (const Value object : parsed->root().items()) {
    // kubectl lets a template see them regardless.
    shown.push_back(style_.shows_managed_fields || template_ ? object
                                                             : without_managed_fields(arena, object));
  }
  const Value items = Value::of_list(arena, shown);
  const Value root = shown.size() == 1 ? shown[0]
                                       : MapBuilder()
                                             .add("kind", "List")
                                             .add("apiVersion", "v1")
                                             .add("metadata", Value::empty_map())
                                             .add("items", items)
                                             .build(arena);
  if (template_) {
    const Result<std::string> text = template_->render(root, !style_.allows_missing_keys);
    if (!text) return pass_on(text);
    output.write(*text);
  } else if (style_.format == "yaml") {
    output.write((std::exchange(has_printed_object_, true) ? "---\n" : "") + to_yaml(root));
  } else if (style_.format == "kyaml") {
    output.write(to_kyaml(root, shown.size() > 1));
  } else if (shown.size() == 1) {
    output.write(to_indented_json(root) + "\n");
  } else {
    output.write(
        fmt::format("{{\n    \"kind\": \"List\",\n    \"apiVersion\": \"v1\",\n    \"metadata\": {{}},\n    "
                    "\"items\": {}\n}}\n",
                    to_indented_json(items, 1)));
  }
  return {};
}

}  // namespace kfast
