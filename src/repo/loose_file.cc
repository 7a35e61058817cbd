#include "repo/loose_file.h"

#include <re2/re2.h>

#include "base/text.h"
#include "kustomize/files.h"
#include "repo/batches.h"
#include "validate/encrypted.h"
#include "value/json_reader.h"

namespace kfast::repo {
namespace {

bool is_values_name(std::string_view name) {
  static const RE2 kValues(R"((?i)(^|[-_.])values([-_.].*)?\.(ya?ml|json)$)");
  return RE2::PartialMatch(name, kValues);
}

// `crds/` is the one folder of a chart that Helm applies as it is.
bool is_chart_part(const TreeFile& file, std::string_view text) {
  if (file.chart.empty()) return false;
  const auto is_in = [&](std::string_view folder) {
    return kustomize::is_within(file.path, fmt::format("{}/{}", file.chart, folder));
  };
  if (is_in("crds")) return false;
  const std::string_view name = file_name_of(file.path);
  return is_in("templates") || is_in("ci") || is_in("tests") || is_in("files") ||
         (parent_of(file.path) == file.chart &&
          (name == "Chart.yaml" || is_values_name(name) || contains(text, "{{")));
}

// It has the form of an object, but no API server takes it.
bool configures_a_tool(const Object& object) {
  const std::string_view group = object.group();
  const Value annotations = object.root["metadata"]["annotations"];
  const Value is_local = annotations["config.kubernetes.io/local-config"];
  return group.ends_with(".config.k8s.io") || object.api_version == "builtin" ||
         is_one_of(group, {"audit.k8s.io", "backstage.io", "config.kubernetes.io", "ctlptl.dev", "eksctl.io",
                           "fn.kpt.dev", "k3d.io", "kind.x-k8s.io", "kops.k8s.io", "kpt.dev",
                           "kubeadm.k8s.io", "skaffold", "viaduct.ai"}) ||
         object.is("", "Config") ||
         (!contains(object.api_version, "/") && object.api_version != "v1" &&
          !object.root["metadata"].exists()) ||
         (is_local.exists() && is_local.text() != "false") ||
         annotations["config.kubernetes.io/function"].exists();
}

// Two of the keys that objects have at their top. The text may not parse.
bool is_meant_as_manifest(const std::string& text) {
  static const RE2 kVersion(R"((?im)^ {0,2}apiVersion *:[ \t]*["']?([\w.-]+/)?v\d)");
  static const RE2 kKind(R"((?m)^[Kk]ind *:[ \t]*["']?[A-Z])");
  static const RE2 kKindOfTool(R"((?m)^kind: *\w+Config *$)");
  static const RE2 kMetadata(R"((?m)^metadata *:)");
  static const RE2 kSpec(R"((?m)^spec *:)");
  static const RE2 kVersionInBraces(R"(\bapiVersion"?\s*:\s*"?([\w.-]+/)?v\d)");
  static const RE2 kKeyInBraces(R"(\b(kind"?\s*:\s*"?[A-Z]|metadata"?\s*:))");
  const auto has = [&](const RE2& pattern) { return RE2::PartialMatch(text, pattern); };
  if (has(kVersion)) return has(kKind) || has(kMetadata) || has(kSpec);
  if (!trim(text).starts_with('{')) return has(kKind) && has(kMetadata) && (has(kSpec) || !has(kKindOfTool));
  if (!has(kVersionInBraces) || !has(kKeyInBraces)) return false;
  // Other JSON may have an object somewhere inside.
  const Result<JsonDocument> json = JsonDocument::parse(text);
  return !json || (*json)["apiVersion"].exists();
}

// Braces are also in the strings of real manifests, so they count only where the parser stumbled.
bool is_template(std::string_view text, const Batch& parsed) {
  static const RE2 kAction(
      R"(^\s*(- )?([^\s#"']+:\s+\[?)?\{[{%]|^[^#"']*\{\{.*["':].*\}\}|: "[^"]*\{\{[^}]*"|\{\{[^}]*\}\}\S*:)");
  static const RE2 kYtt(R"((?m)^\s*#@( (load|if|for|def)\b|overlay/|data/)|:\s+#@ )");
  const auto has_templated_name = [](const Object& one) {
    return contains(one.name(), "{{") || contains(one.namespace_name(), "{{");
  };
  if (std::ranges::any_of(parsed.objects, has_templated_name) ||
      (contains(text, "#@") && RE2::PartialMatch(text, kYtt)))
    return true;
  if (parsed.remarks.empty()) return false;
  const std::vector<std::string_view> lines = split(text, '\n');
  return std::ranges::any_of(parsed.remarks, [&](const Batch::Remark& remark) {
    const auto line = static_cast<std::size_t>(remark.finding.location.line);
    if (remark.damage != Batch::Remark::Damage::syntax || line == 0 || line > lines.size()) return false;
    return RE2::PartialMatch(lines[line - 1], kAction) ||
           (line > 1 && RE2::PartialMatch(lines[line - 2], kAction));
  });
}

std::optional<Reason> reason_for(const TreeFile& file, const std::string& text, const Batch& parsed,
                                 const Batch& kept) {
  if (is_template(text, parsed)) return Reason::template_file;
  if (!parsed.objects.empty() && kept.objects.empty()) return Reason::tool_settings;
  // Values often have `kind`, and now and then `apiVersion`, but no name to go with them.
  const bool has_name =
      std::ranges::any_of(kept.objects, [](const Object& one) { return !one.name().empty(); });
  if (!has_name && is_values_name(file_name_of(file.path)) &&
      parsed.remarks.size() + kept.objects.size() == 1 && !contains(text, "\nmetadata:"))
    return Reason::chart;
  if (kept.objects.empty())
    return kept.remarks.empty() || !is_meant_as_manifest(text) ? std::optional(Reason::no_object)
                                                               : std::nullopt;
  const bool is_ciphertext = std::ranges::all_of(kept.objects, has_ciphertext, &Object::kind);
  return is_ciphertext ? std::optional(Reason::encrypted) : std::nullopt;
}

}  // namespace

LooseFile read_loose_file(const TreeFile& file, const std::string& name, std::string bytes) {
  const std::string text = as_clean_text(bytes).value_or(bytes);
  if (is_chart_part(file, text)) return {.reason = Reason::chart};
  if (!contains(text, "kind") && !contains(text, "metadata") && !contains(text, "apiVersion"))
    return {.reason = Reason::no_object};
  LooseFile loose{parse_chunks(split_text(name, std::move(bytes)))};
  Batch parsed;
  for (const Batch& batch : loose.memory) append_batch(parsed, batch);
  loose.manifests = objects_where(parsed, std::not_fn(configures_a_tool));
  if (const std::optional<Reason> reason = reason_for(file, text, parsed, loose.manifests))
    return {.reason = reason};
  return loose;
}

}  // namespace kfast::repo
