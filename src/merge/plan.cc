#include "merge/plan.h"

#include "base/text.h"
#include "manifest/metadata.h"
#include "manifest/secrets.h"
#include "merge/merge_patch.h"
#include "merge/no_op_apply.h"
#include "merge/ownership.h"
#include "merge/same_effect.h"
#include "merge/server_fields.h"
#include "merge/strategic_patch.h"
#include "value/json_reader.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// kubectl always leaves an annotations map behind, so that those of others are never deleted as a whole.
Value without_last_applied(Arena& arena, Value manifest) {
  const Value annotations = manifest["metadata"]["annotations"];
  if (!annotations.is_map()) return with(arena, manifest, {"metadata", "annotations"}, Value::empty_map());
  return annotations[kLastApplied].exists() ? with_annotation(arena, manifest, kLastApplied, {}) : manifest;
}

std::string annotation_text(Value bare) { return to_json(bare) + "\n"; }

std::size_t annotation_bytes(Value object) {
  std::size_t bytes = 0;
  for (const Member& member : object["metadata"]["annotations"].members())
    bytes += member.name().size() + member.value.text().size();
  return bytes;
}

class Planner {
 public:
  Planner(Arena& arena, Value live, const Resource& resource, const KindSchema* schema,
          const PlanOptions& options)
      : arena_(arena),
        live_(live),
        resource_(resource),
        schema_(schema),
        strategic_(schema == nullptr || schema->is_custom ? nullptr : schema->root),
        options_(options) {}

  Result<Plan> run(Value manifest) && {
    if (!options_.server_side_manager.empty()) return server_side(manifest, options_.server_side_manager);
    Value bare = without_last_applied(arena_, manifest);
    // Like kubectl's, a diff overlooks a version that has gone stale.
    if (options_.is_preview && live_.exists() && bare["metadata"]["resourceVersion"].exists())
      bare = with(arena_, bare, {"metadata", "resourceVersion"}, live_["metadata"]["resourceVersion"]);
    if (annotation(live_, kServerSideMark).exists()) return oversized(bare);
    const Value modified = options_.is_preview
                               ? bare
                               : with_annotation(arena_, bare, kLastApplied,
                                                 Value::of_string(arena_.copy(annotation_text(bare))));
    if (annotation_bytes(modified) > kMostAnnotationBytes) return oversized(bare);
    if (!live_.exists()) {
      const Value body = without_nulls(arena_, modified);
      return Plan{.action = Plan::Action::create,
                  .body = with(arena_, body, {"metadata", "resourceVersion"}, {}),
                  .result = body,
                  .changes = true};
    }
    const Result<Value> original = last_applied(modified, bare);
    if (!original) return pass_on(original);
    if (const Result<> patched = patch(*original, modified); !patched) return pass_on(patched);
    // The annotations of others count too.
    if (plan_.action == Plan::Action::patch && annotation_bytes(plan_.result) > kMostAnnotationBytes)
      return oversized(bare);
    return std::move(plan_);
  }

 private:
  Result<Value> last_applied(Value modified, Value bare) {
    const Value text = annotation(live_, kLastApplied);
    if (text.text().empty()) {
      plan_.is_adopted = !options_.is_preview;
      return Value::empty_map();
    }
    if (text == annotation(modified, kLastApplied)) return bare;
    const Result<JsonDocument> original = JsonDocument::parse(std::string(text.text()));
    if (!original || !original->root().is_map()) {
      return fail(
          "its last-applied annotation in the cluster is not a JSON object; repair it with kfast apply "
          "set-last-applied");
    }
    return deep_copy(arena_, original->root());
  }

  Value with_replicas(Value object, Value count) {
    return object["spec"].is_map() ? with(arena_, object, {"spec", "replicas"}, count) : object;
  }

  Result<> patch(Value original, Value modified) {
    if (is_aggregated_role(modified)) {
      original = with(arena_, original, "rules", {});
      modified = with(arena_, modified, "rules", {});
    }
    if (options_.keeps_replicas) {
      original = with_replicas(original, {});
      modified = with_replicas(modified, {});
    }
    bool rebuilds_a_list = false;
    Value patch;
    if (strategic_ == nullptr) {
      patch = three_way_merge_patch(arena_, original, modified, live_);
    } else if (const auto strategic =
                   three_way_strategic_patch(arena_, original, modified, live_, *strategic_)) {
      patch = is_secret(modified) ? with_string_data_removals(strategic->patch, original, modified)
                                  : strategic->patch;
      rebuilds_a_list = strategic->rebuilds_a_list;
      if (strategic->has_directive)
        plan_.warnings.emplace_back(
            "what is marked with $patch is not applied; remove that key from the manifest");
    } else {
      return pass_on(strategic);
    }
    patch = without_server_metadata_deletions(arena_, patch);
    plan_.result = live_;
    if (patch.size() == 0) return {};

    const Value patched = strategic_ == nullptr ? apply_merge_patch(arena_, live_, patch)
                                                : apply_strategic_patch(arena_, live_, patch, strategic_);
    const Value accepted = as_accepted(arena_, patched, live_, resource_.has_status);
    if (stores_the_same(live_, accepted, strategic_)) return {};
    if (strategic_ != nullptr && !options_.overwrite && options_.server_side_manager.empty() &&
        !plan_.is_oversized) {
      const std::string field = find_overwritten_field(patch, original, live_, strategic_);
      if (!field.empty())
        return fail(
            "{} differs in the cluster, and --overwrite=false forbids changing it; take its value into the "
            "manifest, or drop the flag",
            field);
    }
    plan_.action = Plan::Action::patch;
    plan_.result = accepted;
    plan_.changes = strategic_ == nullptr ||
                    !is_same_after_defaults(arena_, live_, accepted, resource_, *strategic_, options_.minor);
    plan_.patch_type = strategic_ == nullptr || rebuilds_a_list ? kMergePatchType : kStrategicPatchType;
    plan_.body = rebuilds_a_list ? merge_patch_between(arena_, live_, patched) : patch;
    if ((rebuilds_a_list || options_.is_preview) && !plan_.body["metadata"]["resourceVersion"].is_string()) {
      plan_.body =
          with(arena_, plan_.body, {"metadata", "resourceVersion"}, live_["metadata"]["resourceVersion"]);
    }
    return {};
  }

  // The server moves stringData into data, where a patch that deletes from stringData finds nothing.
  Value with_string_data_removals(Value patch, Value original, Value modified) {
    MapBuilder removals;
    std::vector<std::string_view> names;
    for (const Member& member : original["stringData"].members()) {
      const std::string_view key = member.name();
      if (modified["stringData"][key].is_set() || modified["data"][key].is_set() ||
          !live_["data"][key].exists())
        continue;
      if (!member.value.is_set() || patch["data"][key].exists()) continue;
      removals.add(member.key, Value::null());
      names.push_back(key);
    }
    if (names.empty() || (patch["data"].exists() && !patch["data"].is_map())) return patch;
    if (live_["immutable"].is_true()) {
      plan_.warnings.push_back(fmt::format(
          "it is immutable, so these keys stay although they left stringData: {}", join(names, ", ")));
      return patch;
    }
    for (const Member& member : patch["data"].members()) removals.add(member.key, member.value);
    return with(arena_, patch, "data", removals.build(arena_));
  }

  Result<Plan> oversized(Value bare) {
    plan_ = {.is_oversized = true};
    const Value marked = with_annotation(arena_, bare, kServerSideMark, Value::of_string("true"));
    // As on a client-side create, a null means no more than leaving the field out.
    Value manifest = without_managed_fields(arena_, without_nulls(arena_, marked));
    // The server removes a key only if it was applied under `data`.
    manifest = with_string_data_encoded(arena_, manifest);
    return server_side(
        live_.exists() ? manifest : with(arena_, manifest, {"metadata", "resourceVersion"}, {}),
        kServerSideManager);
  }

  // The server does the merging. A patch against what the manager applied before foretells the result.
  Result<Plan> server_side(Value manifest, std::string_view manager) {
    manifest = for_server_side_apply(arena_, manifest, resource_);
    plan_.result = manifest;
    bool is_settled = false;
    if (live_.exists()) {
      const bool was_client_side = !owners_of_last_applied(live_, "Update").empty();
      // A field that leaves its last owner's manifest is reset, so an owner goes on naming the live count.
      if (options_.keeps_replicas) {
        const bool is_owner =
            was_client_side || applied_part(arena_, live_, manager)["spec"]["replicas"].exists();
        manifest = with_replicas(manifest, is_owner ? live_["spec"]["replicas"] : Value());
      }
      if (options_.skips_unchanged && !was_client_side && schema_ != nullptr &&
          apply_changes_nothing(arena_, {manifest, live_, manager, resource_, *schema_, options_.minor}))
        return Plan{.result = live_, .is_oversized = plan_.is_oversized};
      const Value applied = applied_part(arena_, live_, manager);
      const Value original = was_client_side ? last_applied(manifest, manifest).value_or(Value()) : applied;
      const bool is_foretold = patch(original, manifest).has_value();
      is_settled =
          is_foretold && plan_.action == Plan::Action::nothing && applied.exists() && !was_client_side;
      plan_.changes = plan_.changes || !is_foretold || was_client_side;
      if (plan_.is_oversized) {
        plan_.result = with_annotation(arena_, plan_.result, kLastApplied, {});
        if (!is_settled)
          manifest = after_handover(was_client_side && options_.overwrite ? original : Value(), manifest);
      }
    }
    plan_.changes = plan_.changes || !live_.exists();
    plan_.warnings.clear();
    plan_.is_adopted = false;
    // Asked for by name, it is sent: it may claim fields whose values are right already.
    if (is_settled && plan_.is_oversized) return std::move(plan_);
    plan_.action = Plan::Action::server_side_apply;
    plan_.patch_type = kApplyPatchType;
    plan_.body = manifest;
    return std::move(plan_);
  }

  // Client-side apply removes what has left the manifest, whoever else wrote it. So must the apply in its
  // place.
  Value after_handover(Value original, Value manifest) {
    const Value demanded = manifest["metadata"]["resourceVersion"];
    if (!demanded.text().empty() && demanded != live_["metadata"]["resourceVersion"]) return manifest;
    plan_.handover = handover_patch(live_, kServerSideManager, original, plan_.result);
    if (plan_.action == Plan::Action::patch) {
      plan_.plain_patch = with_annotation(arena_, plan_.body, kLastApplied, Value::null());
      plan_.plain_patch_type = plan_.patch_type;
    }
    if (plan_.handover.empty()) return manifest;
    // The handover holds only for this version, and makes a new one.
    return with(arena_, manifest, {"metadata", "resourceVersion"}, {});
  }

  Arena& arena_;
  Value live_;
  const Resource& resource_;
  const KindSchema* schema_;
  const Schema* strategic_;  // Null for a kind that takes merge patches.
  const PlanOptions& options_;
  Plan plan_;
};

}  // namespace

Result<Plan> plan_object(Arena& arena, Value manifest, Value live, const Resource& resource,
                         const KindSchema* schema, const PlanOptions& options) {
  return Planner(arena, live, resource, schema, options).run(manifest);
}

}  // namespace kfast
