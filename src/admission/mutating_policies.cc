#include "admission/mutating_policies.h"

#include <algorithm>
#include <set>

#include "admission/parameters.h"
#include "admission/patches.h"
#include "base/one_line.h"
#include "defaults/defaults.h"
#include "validate/types.h"

namespace kfast::admission {
namespace {

constexpr std::size_t kLongestMutationMessage = 400;

// Policies that each add to a list leave the same items in whichever order they run.
bool is_same_but_for_order(Value left, Value right) {
  if (left == right) return true;
  if (left.type() != right.type() || left.size() != right.size() || left.size() == 0) return false;
  if (left.is_list()) return std::ranges::is_permutation(left.items(), right.items(), is_same_but_for_order);
  return std::ranges::all_of(left.members(), [&](const Member& member) {
    return is_same_but_for_order(member.value, right[member.name()]);
  });
}

bool moves_values(Value operations) {
  return std::ranges::any_of(operations.items(), [](Value operation) {
    return is_one_of(operation["op"].text(), {"copy", "move"});
  });
}

// The policies that match one object, in one order.
class MutatingRun {
 public:
  MutatingRun(Arena& arena, const Settings& settings, const Request& request, Value object)
      : arena_(arena), settings_(settings), request_(request), object_(object) {}

  void run(std::span<const Policy* const> policies) {
    run_round(policies);
    // After any change, even its own, each policy's conditions are tested again, and one that asks for it
    // runs.
    is_second_round_ = true;
    if (has_changed_ && !is_refused()) run_round(policies);
  }

  [[nodiscard]] Value object() const { return object_; }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }
  [[nodiscard]] bool is_refused() const {
    return std::ranges::count(problems_, Severity::error, &Problem::severity) > 0;
  }
  [[nodiscard]] bool is_in_doubt() const {
    return std::ranges::count(problems_, Severity::note, &Problem::severity) > 0;
  }
  /// Whether another order could have given another result.
  [[nodiscard]] bool has_rivals() const { return has_changed_ && matched_ > 1; }

 private:
  // A binding with one of its parameters.
  using Invocation = std::pair<const PolicyBinding*, std::size_t>;

  // Rules and selectors see the object as the round found it, and conditions see it as it is by then.
  void run_round(std::span<const Policy* const> policies) {
    PolicyInputs at_start(settings_, request_, object_, Phase::mutating);
    for_each_binding(policies, at_start,
                     [&](const Policy& policy, const PolicyBinding& binding, const Match& match) {
                       ++matched_;
                       if (!match.version.empty())
                         return report(policy, {"it is written for another version of the kind", false});
                       const Parameters parameters =
                           find_parameters(settings_, request_, policy.param_kind, binding.param_ref);
                       if (!parameters.doubt.empty()) report(policy, {parameters.doubt, false});
                       if (!parameters.failure.empty()) report(policy, {parameters.failure}, match.doubt);
                       for (std::size_t i = 0; i < parameters.values.size(); ++i) {
                         invoke(policy, {&binding, i}, parameters.values[i], match.doubt);
                       }
                     });
  }

  void invoke(const Policy& policy, Invocation invocation, Value parameter, std::string_view doubt) {
    const PolicyPrograms& programs = policy.programs();
    PolicyInputs inputs(settings_, request_, object_, Phase::mutating);
    PolicyEvaluation evaluation(inputs, programs.variables, parameter);
    const auto [applies, condition] = evaluation.test(programs.conditions);
    if (applies.is_false()) return;
    // The reason could quote a Secret, so only the expression is shown.
    if (applies.is(cel::Kind::error))
      return report(policy, {fmt::format("a condition ends in an error: {}", condition->source())}, doubt);
    if (is_second_round_ && !repeatable_.contains(invocation)) return;
    if (applies.failed()) doubt = "only the server can tell whether its conditions hold";

    Value mutated = object_;
    for (const PolicyPrograms::Mutation& mutation : programs.mutations) {
      const Patched patched = apply(mutation, programs, mutated, parameter);
      if (!patched) report(policy, patched.error(), doubt);
      mutated = patched.value_or(mutated);
    }
    if (mutated != object_) {
      if (!doubt.empty()) return report(policy, {std::string(doubt), false});
      object_ = mutated;
      has_changed_ = true;
    }
    if (policy.setting.object["spec"]["reinvocationPolicy"].text() == "IfNeeded")
      repeatable_.insert(invocation);
  }

  // Later findings quote the result, so no value of a Secret may find its way to another place in it.
  Patched apply(const PolicyPrograms::Mutation& mutation, const PolicyPrograms& programs, Value object,
                Value parameter) {
    PolicyInputs inputs(settings_, request_, object, Phase::mutating);
    PolicyEvaluation evaluation(inputs, programs.variables, parameter, PolicyEvaluation::Secrets::hidden);
    Patched patch = patch_from(arena_, evaluation.workspace(), evaluation.evaluate(mutation.patch));
    if (!patch) return patch;
    if (request_.resource.is("", "Secret") && moves_values(*patch))
      return tl::unexpected(PatchFault{"it moves values within a Secret", false});
    Patched patched = mutation.is_json_patch ? apply_json_patch(arena_, object, *patch)
                                             : apply_configuration(arena_, object, *patch, request_.schema);
    if (!patched || *patched == object) return patched ? object : patched;
    if (!request_.schema.is_custom) {
      Problems misfits(*patched);
      check_types(misfits.root(), *request_.schema.root);
      if (misfits.has_errors())
        return tl::unexpected(
            PatchFault{fmt::format("after its patch, {} does not fit the schema", misfits.all()[0].field),
                       true, mutation.is_json_patch});
    }
    return with_defaults(arena_, *patched, request_.resource, request_.schema, request_.release.minor);
  }

  // Once for each policy. With a doubt about whether the policy applies, no fault is certain.
  void report(const Policy& policy, const PatchFault& fault, std::string_view doubt = {}) {
    if (fault.is_certain && policy.ignores_failures && !fault.always_denies) return;
    // What an earlier policy did in a way that we cannot tell may have averted the fault.
    const bool is_error = fault.is_certain && doubt.empty() && !is_in_doubt();
    if (!reported_.emplace(&policy, is_error).second) return;
    const std::string why =
        on_one_line(fault.is_certain && !doubt.empty() ? doubt : fault.message, kLongestMutationMessage);
    if (is_error) {
      problems_.push_back({.message = fmt::format("fails the policy {}: {}", policy.setting.name(), why),
                           .rule = Rule::admission_policy});
    } else {
      problems_.push_back(
          {.severity = Severity::note,
           .message = fmt::format("the policy {} is not applied, since {}", policy.setting.name(), why),
           .rule = Rule::not_checked});
    }
  }

  Arena& arena_;
  const Settings& settings_;
  const Request& request_;
  Value object_;
  std::vector<Problem> problems_;
  std::set<std::pair<const Policy*, bool>> reported_;
  std::set<Invocation> repeatable_;
  bool has_changed_ = false;
  bool is_second_round_ = false;
  std::size_t matched_ = 0;
};

}  // namespace

Value MutatingPolicies::mutate(Arena& arena, const Request& request, Value object,
                               std::vector<Problem>& problems, bool& is_in_doubt) const {
  const std::span<const Policy* const> policies = index_.candidates(request.resource);
  if (policies.empty()) return object;
  MutatingRun run(arena, settings_, request, object);
  run.run(policies);
  is_in_doubt = is_in_doubt || run.is_in_doubt();

  // The server runs policies in no fixed order. What the opposite order gives too is taken for certain.
  if (policies.size() > 1 && (run.has_rivals() || run.is_refused())) {
    MutatingRun other(arena, settings_, request, object);
    other.run(std::vector(policies.rbegin(), policies.rend()));
    if (other.is_refused() != run.is_refused() ||
        (!run.is_refused() && !is_same_but_for_order(run.object(), other.object()))) {
      is_in_doubt = true;
      problems.push_back(
          {.severity = Severity::note,
           .message =
               "what the mutating policies make of it depends on their order, which the server does not fix",
           .rule = Rule::not_checked});
      return run.is_refused() ? other.object() : run.object();
    }
  }
  problems.insert(problems.end(), run.problems().begin(), run.problems().end());
  return run.object();
}

}  // namespace kfast::admission
