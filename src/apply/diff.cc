#include "apply/diff.h"

#include "apply/apply.h"
#include "manifest/metadata.h"
#include "manifest/secrets.h"
#include "value/edit.h"
#include "value/yaml_writer.h"

namespace kfast {
namespace {

std::string diff_file_name(const Item& item) {
  const Resource& resource = *item.resource;
  return fmt::format("{}{}{}.{}.{}.{}", resource.group, resource.group.empty() ? "" : ".", resource.version,
                     resource.kind, item.namespace_name, item.name);
}

JsonDocument parsed_or_absent(std::string json) {
  Result<JsonDocument> document = JsonDocument::parse(std::move(json));
  return document ? std::move(*document) : JsonDocument();
}

Comparison compare(Item& item, bool shows_managed_fields) {
  Arena arena;
  const JsonDocument after = parsed_or_absent(std::move(item.after));
  const JsonDocument before = parsed_or_absent(std::move(item.before));
  const bool is_unsent = item.action == Outcome::Action::unchanged && !before.root().exists();
  std::pair sides(is_unsent ? after.root() : before.root(), after.root());
  // kubectl shows those of a pruned object regardless.
  if (!shows_managed_fields && item.action != Outcome::Action::pruned) {
    for (Value* side : {&sides.first, &sides.second}) *side = without_managed_fields(arena, *side);
  }
  if (item.is("", "Secret") || (item.object != nullptr && item.object->may_be_secret())) {
    sides = masked_secrets(arena, sides.first, sides.second);
    if (!sides.first.exists()) sides.first = Value::null();
  }
  return {sides.first.exists() ? to_yaml(sides.first) : "",
          sides.second.exists() ? to_yaml(sides.second) : ""};
}

}  // namespace

RunSummary diff_objects(const Caller& caller, const DiffOptions& options, Comparisons& comparisons) {
  ApplyJob job{options, true};
  job.dry_run = DryRun::server;
  job.validation = Validation::warn;
  job.keep_objects = options.keeps_equal;
  Session session(caller);
  session.ledger.keeps_objects = true;
  RunSummary summary = session.finish(run_apply(session, job), "compared");
  if (session.ledger.has_errors()) return summary;
  for (Item& item : session.ledger.items()) {
    if (item.is_defined_again || (item.before.empty() && item.after.empty())) continue;
    comparisons[diff_file_name(item)] = compare(item, options.shows_managed_fields);
  }
  return summary;
}

}  // namespace kfast
