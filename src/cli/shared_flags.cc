#include "cli/shared_flags.h"

#include "base/text.h"
#include "base/time.h"

namespace kfast::cli {
namespace {

Flags ownership_flags(ApplyOptions& to) {
  return {
      {"field-manager", 0, &to.field_manager, "NAME", "Who owns the fields; kubectl's name by default"},
      {"server-side", 0, &to.server_side, "", "Let the server do the merging"},
      {"force-conflicts", 0, &to.force_conflicts, "", "With --server-side, take fields from other managers"},
  };
}

}  // namespace

Flags joined(std::initializer_list<Flags> lists) {
  Flags all;
  for (const Flags& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

Flags input_flags(Input& input) {
  return {
      {"filename", 'f', &input.paths, "FILE", "A file, folder, glob or URL; - is stdin", "", true},
      {"recursive", 'R', &input.recursive, "", "Also read the folders inside folders"},
      {"kustomize", 'k', &input.kustomization, "DIR", "Build the kustomization in this folder"},
      {"load-restrictor", 0, &input.load_restrictor, "LoadRestrictionsRootOnly|LoadRestrictionsNone",
       "Whether a kustomization may read files outside its folder"},
      {"enable-helm", 0, &input.enable_helm, "", "Let kustomize or kubectl render helmCharts"},
      {"kustomize-program", 0, &input.kustomize_program, "FILE", "Build with this kustomize or kubectl"},
      {"selector", 'l', &input.selector, "LABELS", "Keep only objects with these labels, as in app=web"},
  };
}

Flags judging_flags(ValidateOptions& to) {
  return {
      {"kubernetes-version", 0, &to.kubernetes_version, "VERSION", "1.30 to 1.37; by default 1.36"},
      feature_gates_flag(to.feature_gates),
      ignore_rule_flag(to.ignore_rules),
      {"crds", 0, &to.crds, "FILE", "A file or folder with CRDs, beside those in the input"},
      {"schemas", 0, &to.schemas, "DIR", "What kfast schemas export wrote, or OpenAPI v3 documents"},
      {"given", 0, &to.given, "FILE", "Objects that the cluster has already, such as its policies"},
      {"will-run", 0, &to.will_run, "", "Fail for a workload whose Pods will not start"},
      {"ignore-missing-schemas", 0, &to.ignore_missing_schemas, "",
       "Leave objects of unknown groups unchecked"},
  };
}

Flags merging_flags(ApplyOptions& options) {
  return joined(
      {ownership_flags(options),
       {{"prune-allowlist", 0, &options.prune_allowlist, "KIND",
         "With --prune, prune only these, as in core/v1/ConfigMap"},
        {"applyset", 0, &options.applyset, "NAME", "With --prune, the Secret that keeps track of the input"},
        applyset_namespace_flag(options.applyset_namespace)}});
}

Flags release_flags(DeployOptions& to) {
  return joined(
      {{{"fail-on", 0, &to.fail_on, "EFFECTS",
         "Exit with 2 for any of these, with commas: data-loss, downtime, exposure, rights, replicas, "
         "stale-config, restart",
         "", true},
        {"force", 0, &to.force, "", "Replace an object that cannot be patched"},
        {"allow-data-loss", 0, &to.allow_data_loss, "", "Delete claims, volumes, and what has contents"},
        {"adopt", 0, &to.adopt, "", "Take over the members of another set"}},
       ownership_flags(to)});
}

Flags readiness_flags(ApplyOptions& to) {
  return {{"ready-rules", 0, &to.ready_rules, "FILE", "Your own rules for when an object is ready, in CEL"},
          {"no-fail-fast", 0, &to.no_fail_fast, "", "Wait until the timeout even if a rollout looks doomed"}};
}

Flag applyset_namespace_flag(std::string& name) {
  return {"applyset-namespace", 0, &name, "NAME", "Where the set's parent is, in place of -n"};
}

Flags printing_flags(OutcomePrinter::Style& style) {
  return {
      {"output", 'o', &style.format, "name|json|yaml|kyaml|jsonpath=TEXT|jsonpath-file=FILE",
       "Print names alone, or the objects"},
      {"template", 0, &style.template_text, "TEXT", "The template for -o jsonpath"},
      {"allow-missing-template-keys", 0, &style.allows_missing_keys, "",
       "Print nothing for a missing key; on by default"},
      {"show-managed-fields", 0, &style.shows_managed_fields, "", "Keep managedFields in JSON and YAML"},
  };
}

Flag feature_gates_flag(std::vector<std::string>& settings) {
  return {
      "feature-gates", 0, &settings, "GATES", "The server's feature gates, as in A=true,B=false", "", true};
}

Flag ignore_rule_flag(std::vector<std::string>& ids) {
  return {"ignore-rule", 0, &ids, "IDS", "Leave out the findings of these rules, with commas", "", true};
}

Flag dry_run_flag(std::string& choice) {
  return {
      "dry-run", 0, &choice, "none|client|server|true|false", "Write nothing: judge here, or ask the server",
      "client"};
}

DryRun to_dry_run(std::string_view choice) {
  return choice == "server"                      ? DryRun::server
         : is_one_of(choice, {"client", "true"}) ? DryRun::client
                                                 : DryRun::none;
}

Flag cascade_flag(std::string& choice) {
  return {"cascade",
          0,
          &choice,
          "background|foreground|orphan|true|false",
          "What becomes of a deleted object's dependents",
          "background"};
}

Deletion::Cascade to_cascade(std::string_view choice) {
  using enum Deletion::Cascade;
  return choice == "foreground" ? foreground : is_one_of(choice, {"orphan", "false"}) ? orphan : background;
}

Result<std::chrono::milliseconds> parse_timeout(std::string_view flag, const std::string& text) {
  const auto duration = parse_duration(parse_integer(text) ? text + "s" : text);
  if (!duration || duration->count() < 0)
    return fail("{} takes a duration such as 30s or 5m, not \"{}\"", flag, text);
  // Far enough from the end of the clock's range to be added to it.
  return std::min<std::chrono::milliseconds>(std::chrono::ceil<std::chrono::milliseconds>(*duration),
                                             std::chrono::hours(24 * 365));
}

}  // namespace kfast::cli
