#include "plan/planner.h"

#include <algorithm>

#include "admission/chain.h"
#include "base/text.h"
#include "defaults/custom.h"
#include "manifest/metadata.h"
#include "merge/json_patch.h"
#include "merge/ownership.h"
#include "merge/plan.h"
#include "plan/annotations.h"
#include "plan/applyset.h"
#include "plan/inventory.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

class ChangePlanner {
 public:
  ChangePlanner(const Target& target, const PlanInput& input, const PlanSettings& settings)
      : target_(target), input_(input), settings_(settings), live_(input.live) {}

  Change run() && {
    // Once the CRD is written, the server drops what it no longer has from every object that it reads.
    if (input_.meets_new_schema && input_.schema != nullptr) live_ = as_stored(arena_, live_, *input_.schema);
    const Result<Plan> plan = merge();
    if (!plan) {
      add(Severity::error, Rule::invalid_value, plan.error().message);
    } else if (is_in_other_set() && !settings_.may_adopt) {
      add(Severity::error, Rule::other_set,
          fmt::format(
              "it is a member of another ApplySet, whose parent has the label applyset.kubernetes.io/id={}",
              shortened(set_of(live_), 100)),
          "give --adopt to take it over");
    } else if (input_.is_checked && input_.schema != nullptr && plan->action != Plan::Action::nothing &&
               settings_.subresource.empty()) {
      check(*plan);
    }
    if (has_error(change_.findings)) {
      change_.expected = Outcome::Action::failed;
    } else {
      add_remarks(*plan);
      take_request(*plan);
      take_result(*plan);
    }
    if (input_.on_planned)
      input_.on_planned(change_, plan && plan->action != Plan::Action::nothing ? plan->result : Value());
    return std::move(change_);
  }

 private:
  [[nodiscard]] bool is_left_alone() const {
    return settings_.knows_create_only && live_.exists() && update_marks_of(target_.manifest).is_create_only;
  }

  [[nodiscard]] bool is_in_other_set() const {
    return !settings_.set_id.empty() && !is_one_of(set_of(live_), {"", settings_.set_id});
  }

  // What someone made by hand does not become a member, since a prune could then delete it.
  Plan only_take_over() {
    const Value id = target_.manifest["metadata"]["labels"][kPartOf];
    if (!id.exists() || id.text() == set_of(live_) ||
        origin_of(*target_.resource, live_, settings_.manager) != Origin::applied)
      return {.result = live_};
    const auto labelled = [&](Value object) {
      return with(arena_, object, {"metadata", "labels", kPartOf}, id);
    };
    return {Plan::Action::patch, labelled(Value::empty_map()), kMergePatchType, labelled(live_), true};
  }

  // The proof sees the manifest as it would be stored, and so not what the server would refuse to read.
  [[nodiscard]] bool may_skip() const {
    return settings_.skips_unchanged && settings_.subresource.empty() && live_.exists() &&
           input_.schema != nullptr &&
           !has_error(
               Judge(*target_.resource, *input_.schema, input_.release).check_decoding(*target_.object, {}));
  }

  Result<Plan> merge() {
    if (is_left_alone()) return only_take_over();
    const PlanOptions options{.overwrite = settings_.overwrites,
                              .is_preview = settings_.is_diff,
                              .server_side_manager = settings_.is_server_side ? settings_.manager : "",
                              .minor = input_.release.minor,
                              .keeps_replicas = target_.is_autoscaled,
                              .skips_unchanged = may_skip()};
    return plan_object(arena_, target_.manifest, live_, *target_.resource, input_.schema, options);
  }

  void add(Severity severity, Rule rule, std::string_view message, std::string_view hint = {}) {
    change_.findings.push_back(target_.finding(severity, rule, message, hint));
  }

  std::vector<Problem> problems_in(const Judge& judge, Value candidate, Value live) {
    // The server decodes this time even where it goes on to keep the live one.
    if (const Value created = target_.manifest["metadata"]["creationTimestamp"];
        live.exists() && created.is_set())
      candidate = with(arena_, candidate, {"metadata", "creationTimestamp"}, created);
    if (input_.admission == nullptr) return judge.find_problems(candidate, live);
    admission::Chain::Verdict verdict = input_.admission->judge(
        judge,
        {*target_.resource, *input_.schema, input_.release, target_.namespace_name, input_.stage, live},
        candidate);
    if (!change_.charge) change_.charge = std::make_shared<admission::Charge>(std::move(verdict.charge));
    return std::move(verdict.problems);
  }

  void check(const Plan& plan) {
    const Judge judge(*target_.resource, *input_.schema, input_.release);
    const auto findings_in = [&](Value candidate, Value live) {
      std::vector<Finding> found =
          as_findings(problems_in(judge, candidate, live), *target_.object, settings_.leniency);
      settings_.ignored.drop_from(found, target_.object);
      return found;
    };
    // The server decodes a status even where it goes on to ignore it.
    const Value status = target_.manifest["status"];
    const bool has_status = status.exists() && target_.resource->has_status && !input_.schema->is_custom;
    std::vector<Finding>& findings = change_.findings;
    findings = findings_in(has_status ? with(arena_, plan.result, "status", status) : plan.result, live_);
    if (findings.empty() || !live_.exists()) return;
    if (plan.action == Plan::Action::server_side_apply) {
      // What others own stays, so the truth lies between the result without it and with all of it.
      const Value shared = with_parts_of_others(arena_, plan.result, live_,
                                                plan.is_oversized ? kServerSideManager : settings_.manager);
      const std::vector<Finding> others = shared == plan.result ? findings : findings_in(shared, live_);
      std::erase_if(findings, [&](const Finding& one) {
        return std::ranges::count(others, one.message, &Finding::message) == 0;
      });
    }
    if (has_error(findings) && settings_.replaces(target_)) {
      findings = findings_in(target_.manifest, {});
      change_.needs_replacement = !has_error(findings);
    }
  }

  void add_remarks(const Plan& plan) {
    for (const std::string& warning : plan.warnings) add(Severity::warning, Rule::leftover_field, warning);
    const Value metadata = live_["metadata"];
    // Notes, since kubectl's --warnings-as-errors lets these two pass.
    if (metadata["deletionTimestamp"].is_set() && !settings_.is_server_side)
      add(Severity::note, Rule::being_deleted, "it is being deleted");
    if (plan.is_adopted) {
      add(Severity::note, Rule::leftover_field,
          fmt::format("it was missing the {} annotation, so no field is removed this time", kLastApplied));
    }
    // At 0 an autoscaler is switched off, so the manifest may mean to stop or start the workload.
    const Value count = live_["spec"]["replicas"];
    const Value written = target_.manifest["spec"]["replicas"];
    if (target_.is_autoscaled && count.is_set() && written.is_set() &&
        (count.integer() == 0) != (written.integer() == 0)) {
      add(Severity::note, Rule::autoscaler,
          fmt::format("it stays at {}, since an autoscaler targets it", counted(count.integer(), "replica")),
          "kubectl scale changes the count");
    }
    if (is_in_other_set()) {
      add(Severity::warning, Rule::prune,
          fmt::format("it is taken from another ApplySet ({}), and this set now decides when it is pruned",
                      set_of(live_)),
          "keep it in the input of one set only");
    }
  }

  void take_request(const Plan& plan) {
    const Value version = live_["metadata"]["resourceVersion"];
    const std::string_view demanded = target_.manifest["metadata"]["resourceVersion"].text();
    change_.preconditions = {std::string(live_["metadata"]["uid"].text()), std::string(version.text()),
                             !settings_.is_diff && !demanded.empty() && demanded != version.text()};
    change_.action = plan.action == Plan::Action::nothing  ? Change::Action::nothing
                     : plan.action == Plan::Action::create ? Change::Action::create
                     : plan.action == Plan::Action::patch  ? Change::Action::patch
                                                           : Change::Action::server_side_apply;
    change_.is_local = input_.is_local;
    change_.forces_conflicts = plan.is_oversized ? settings_.overwrites : settings_.forces_conflicts;
    if (plan.is_oversized) change_.oversized.emplace();
    if (!change_.is_sent()) return;
    if (plan.is_oversized) {
      change_.oversized = {plan.handover, plan.plain_patch.exists() ? to_json(plan.plain_patch) : "",
                           plan.plain_patch_type};
    }
    change_.patch_type = plan.patch_type;
    Value body = plan.body;
    if (plan.action == Plan::Action::patch && demanded.empty() && input_.ignores_status) {
      change_.patch_type = kJsonPatchType;
      body = json_patch_ignoring_status(arena_, live_, plan.result);
    } else if (plan.action == Plan::Action::patch && !change_.preconditions.is_pinned_to_other_version) {
      body = with(arena_, body, {"metadata", "resourceVersion"}, version);
    }
    change_.body = to_json(body);
  }

  void take_result(const Plan& plan) {
    const Value live = input_.live;
    const KindSchema* schema = input_.schema;
    Value result = plan.result;
    bool changes = plan.changes;
    change_.changes_schema = target_.resource->is_crd() && changes && live["spec"] != result["spec"];
    if (change_.is_local && live.exists() && schema != nullptr && schema->is_custom) {
      result = as_stored(arena_, result, *schema);
      changes = changes && result != as_stored(arena_, live, *schema);
    }
    change_.expected = !live.exists() ? Outcome::Action::created
                       : changes      ? Outcome::Action::configured
                                      : Outcome::Action::unchanged;
    const bool is_compared = change_.is_sent() ? settings_.keeps_before : settings_.is_diff && changes;
    if (is_compared && live.exists()) change_.before = to_json(live);
    if (!change_.is_sent() && (settings_.keeps_after || is_compared))
      change_.after = to_json(changes ? result : live);
  }

  const Target& target_;
  const PlanInput& input_;
  const PlanSettings& settings_;
  Value live_;
  Arena arena_;
  Change change_;
};

}  // namespace

bool PlanSettings::replaces(const Target& target) const {
  return may_replace || (knows_recreate && update_marks_of(target.manifest).may_recreate);
}

Change plan_change(const Target& target, const PlanInput& input, const PlanSettings& settings) {
  return ChangePlanner(target, input, settings).run();
}

}  // namespace kfast
