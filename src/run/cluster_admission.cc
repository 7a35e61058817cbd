#include "run/cluster_admission.h"

#include <algorithm>

#include "admission/references.h"
#include "merge/plan.h"
#include "value/edit.h"

namespace kfast {
namespace {

admission::GroupKind kind_of_target(const Target& target) {
  return {target.resource->group, target.resource->kind};
}

bool has_key(Value object, std::string_view wanted) {
  bool is_found = wanted.empty();
  return !admission::for_each_key(object, [&](std::string_view key) {
    is_found = is_found || key == wanted;
  }) || is_found;
}

void collect_texts(Value value, std::set<std::string_view>& texts) {
  if (value.is_string()) texts.insert(value.text());
  for (const Value item : value.items()) collect_texts(item, texts);
  for (const Member& member : value.members()) collect_texts(member.value, texts);
}

}  // namespace

ClusterAdmission::ClusterAdmission(Session& session, const Graph& graph, bool must_run)
    : session_(session),
      must_run_(must_run),
      targets_(graph.targets()),
      stages_(session.targets.size()),
      reader_(session),
      prepared_(session.scheduler) {
  for (const Graph::Node& node : graph.nodes()) {
    if (node.target != nullptr) stages_[node.target->index] = node.barrier;
  }
}

Task<> ClusterAdmission::prepare() {
  if (session_.client) co_await read_settings();
  fill_settings();
  reader_.report_gaps(Severity::note, "admission is checked only in part");
  ledger_.emplace(chain_.emplace(settings_, session_.known, session_.release, must_run_));
  prepared_.notify_all();
}

Task<> ClusterAdmission::until_prepared() {
  while (!is_prepared()) co_await prepared_.wait();
}

Task<> ClusterAdmission::read_settings() {
  std::set<std::string_view> names;
  std::vector<Value> manifests;
  for (const Target* target : targets_) {
    names.insert(target->is("", "Namespace") ? target->name : target->namespace_name);
    manifests.push_back(target->manifest);
  }
  names.erase("");
  const SettingsReader::Namespaces namespaces(names.begin(), names.end());
  const bool has_pods = std::ranges::any_of(targets_, [](const Target* target) {
    return target->makes_pods() || target->is("", "PersistentVolumeClaim");
  });

  co_await session_.discovery->complete(admission::groups_of_settings());
  session_.schemas.prefetch();
  std::vector<Task<>> reads;
  if (has_pods) reads.push_back(session_.schemas.load_core());
  for (const auto& [kind, role] : admission::setting_kinds()) {
    if (role == admission::Role::keyed || kind.kind == "ServiceAccount") continue;
    if (kind.group.empty()) {
      reads.push_back(reader_.list_in(kind, namespaces));
    } else if (role != admission::Role::context || has_pods) {
      reads.push_back(reader_.list(kind));
    }
  }
  references_ = open_references();
  const std::vector<Address> wanted(references_.begin(), references_.end());
  const auto read_one = [&](std::size_t i) {
    return reader_.get(std::get<0>(wanted[i]), std::get<1>(wanted[i]), std::get<2>(wanted[i]));
  };
  reads.push_back(for_each_index(wanted.size(), session_.concurrency(), read_one));
  co_await all_of(std::move(reads));

  admission::Settings policies;
  add_policies(reader_.objects(), policies);
  add_policies(manifests, policies);
  co_await reader_.read_parameters(policies, namespaces, true);
  for (const Target* target : targets_) co_await session_.schemas.load(*target);
}

// What the input's Pods need in their namespaces, and the input itself does not give.
std::set<ClusterAdmission::Address> ClusterAdmission::open_references() const {
  std::map<Address, Value> brought;
  for (const Target* target : targets_)
    brought[{kind_of_target(*target), target->namespace_name, target->name}] = target->manifest;
  std::set<Address> open;
  for (const Target* target : targets_) {
    const auto note = [&](const admission::Reference& reference) {
      const Address address(reference.kind, target->namespace_name, reference.name);
      const auto own = brought.find(address);
      if (reference.kind.group.empty() && (own == brought.end() || !has_key(own->second, reference.key)))
        open.insert(address);
    };
    admission::for_each_reference(kind_of_target(*target), Problems(target->manifest).root(), note);
  }
  return open;
}

void ClusterAdmission::fill_settings() {
  admission::ParameterKinds parameters;
  for (const Value object : reader_.objects())
    parameters.add_those_of(admission::group_kind_of(object), object);
  for (const Target* target : targets_) parameters.add_those_of(kind_of_target(*target), target->manifest);
  admission::SettingsBuilder builder(settings_, session_.known, parameters);
  for (const Value object : reader_.objects()) builder.add(object, {});
  for (const Target* target : targets_) {
    const admission::GroupKind kind = kind_of_target(*target);
    if (!builder.wants(kind, target->manifest) && !target->is("", "PersistentVolumeClaim")) continue;
    Value object = target->manifest;
    Arena arena;
    if (const Value live = reader_.find(kind, target->namespace_name, target->name); live.exists()) {
      const Result<Plan> plan =
          plan_object(arena, object, live, *target->resource, session_.schemas.find(*target), {});
      if (plan) object = plan->result;
    }
    builder.add(object, target->namespace_name, stage_of(*target));
  }
  excuse_what_operators_make(builder);
  reader_.mark_complete(settings_);
}

// A custom resource of the input that bears a missing object's name, or mentions it, may be there to make it.
void ClusterAdmission::excuse_what_operators_make(admission::SettingsBuilder& builder) const {
  if (references_.empty()) return;
  std::set<std::string_view> mentioned;
  for (const Target* target : targets_) {
    if (!target->is_custom()) continue;
    mentioned.insert(target->name);
    collect_texts(target->manifest["spec"], mentioned);
  }
  for (const auto& [kind, namespace_name, name] : references_) {
    if (mentioned.contains(name) &&
        settings_.find(kind, namespace_name, name, admission::kAfterTheRun) == nullptr)
      builder.add_expected(kind, namespace_name, name);
  }
}

std::vector<Finding> ClusterAdmission::charge(const Target& target, const admission::Charge& charge) {
  return as_findings(ledger_->charge(charge), *target.object);
}

}  // namespace kfast
