#include "node/pod.h"

#include "base/text.h"
#include "validate/field.h"
#include "value/quantities.h"

namespace kfast::node {
namespace {

// The part with the pod's metadata and spec. Custom workloads mostly follow the Deployment.
std::optional<Field> pod_within(const Object& object, const Field& root) {
  if (object.is("", "Pod")) return root;
  if (object.is("", "PodTemplate")) return root["template"];
  if (object.is("batch", "CronJob")) return root["spec"]["jobTemplate"]["spec"]["template"];
  if (root["spec"]["template"]["spec"]["containers"].is_set()) return root["spec"]["template"];
  return std::nullopt;
}

bool has_shape(const Field& field, Value::Type type) {
  if (field.is_set() && field.value().type() != type) {
    field.reject("must be {}, not {}", describe(type), describe(field.value().type()));
  }
  return field.value().type() == type;
}

std::optional<Quantity> read_amount(const Field& amounts, std::string_view resource) {
  const Field field = amounts[resource];
  // The server reads a null as 0, which keeps the limit from being copied.
  if (field.value().is_null()) return Quantity();
  if (!field.is_set()) return std::nullopt;
  const std::optional<Quantity> amount = quantity_of(field.value());
  if (amount && amount->sign() >= 0) return amount;
  field.report(Severity::error, Rule::invalid_value,
               "the API server will refuse this, as it is not a quantity of 0 or more",
               "write it as in 256Mi or 500m");
  return std::nullopt;
}

Demand read_demand(const Field& resources, std::string_view resource) {
  const Demand demand{read_amount(resources["requests"], resource),
                      read_amount(resources["limits"], resource)};
  if (demand.request && demand.limit && demand.request->millis() > demand.limit->millis()) {
    resources["requests"][resource].report(Severity::error, Rule::invalid_value,
                                           "the API server will refuse a request above its limit",
                                           "lower the request, or raise the limit");
  }
  return demand;
}

Resources read_resources(const Field& resources) {
  has_shape(resources, Value::Type::map);
  has_shape(resources["requests"], Value::Type::map);
  has_shape(resources["limits"], Value::Type::map);
  return {read_demand(resources, "cpu"), read_demand(resources, "memory")};
}

void read_containers(const Field& list, Container::Role role, std::vector<Container>& containers) {
  has_shape(list, Value::Type::list);
  for (const Field item : list.items()) {
    if (!has_shape(item, Value::Type::map)) continue;
    const bool is_sidecar = role == Container::Role::init && item["restartPolicy"].text() == "Always";
    Resources resources = read_resources(item["resources"]);
    for (Demand* demand : {&resources.cpu, &resources.memory}) {
      if (!demand->request) demand->request = demand->limit;
    }
    containers.push_back({item["name"].text(), is_sidecar ? Container::Role::sidecar : role, resources,
                          item.value().offset()});
  }
}

// The most that the containers request at one time; nothing if none of them does.
std::optional<Quantity> peak_request(const std::vector<Container>& containers, Demand Resources::*resource) {
  std::optional<Quantity> peak;
  Quantity running;
  for (const Container& container : containers) {
    const std::optional<Quantity>& request = (container.resources.*resource).request;
    if (!request) continue;
    peak = std::max(peak.value_or(Quantity()), running + *request);
    if (container.role != Container::Role::init) running = running + *request;
  }
  return peak;
}

Resources read_own_resources(const Field& field, const std::vector<Container>& containers) {
  Resources own = read_resources(field);
  if (field["limits"].is_empty()) return own;
  for (const auto resource : {&Resources::cpu, &Resources::memory}) {
    Demand& demand = own.*resource;
    if (!demand.request) demand.request = peak_request(containers, resource);
    if (!demand.request) demand.request = demand.limit;
  }
  return own;
}

std::string_view critical_as(const Object& object, Value pod) {
  constexpr std::int64_t kSystemPriority = 2'000'000'000;
  const Value annotations = pod["metadata"]["annotations"];
  const Value source = annotations["kubernetes.io/config.source"];
  if (annotations["kubernetes.io/config.mirror"].exists()) return "a mirror pod";
  if ((source.exists() && source.text() != "api") ||
      (object.kind == "Pod" && contains(object.source->file(), "etc/kubernetes/manifests/"))) {
    return "a static pod";
  }
  const std::string_view priority_class = pod["spec"]["priorityClassName"].text();
  if (is_one_of(priority_class, {"system-cluster-critical", "system-node-critical"})) return priority_class;
  return pod["spec"]["priority"].integer() >= kSystemPriority ? "a system priority" : "";
}

}  // namespace

std::string_view Pod::qos_class(bool heeds_own_resources) const {
  if (is_one_of(stored_qos_class, {"Guaranteed", "Burstable", "BestEffort"})) return stored_qos_class;
  bool asks_anything = false;
  bool is_guaranteed = true;
  const auto weigh = [&](const Resources& resources) {
    for (const Demand& demand : {resources.cpu, resources.memory}) {
      // The server rounds both up to thousandths.
      const std::int64_t request = demand.request.value_or(Quantity()).millis();
      const std::int64_t limit = demand.limit.value_or(Quantity()).millis();
      asks_anything = asks_anything || request > 0 || limit > 0;
      is_guaranteed = is_guaranteed && limit > 0 && request == limit;
    }
  };
  if (heeds_own_resources && own_resources) {
    weigh(*own_resources);
  } else {
    for (const Container& container : containers) {
      if (container.role != Container::Role::ephemeral) weigh(container.resources);
    }
  }
  return !asks_anything ? "BestEffort" : is_guaranteed ? "Guaranteed" : "Burstable";
}

bool has_pod(const Object& object) {
  Problems unused(object.root);
  return pod_within(object, unused.root()).has_value();
}

std::optional<Pod> read_pod(const Object& object, Findings& findings) {
  Problems problems(object.root);
  const std::optional<Field> field = pod_within(object, problems.root());
  if (!field) return std::nullopt;
  const Field spec = (*field)["spec"];
  Pod pod{.object = &object,
          .stored_qos_class = (*field)["status"]["qosClass"].text(),
          .critical_as = critical_as(object, field->value())};
  has_shape(spec, Value::Type::map);
  read_containers(spec["initContainers"], Container::Role::init, pod.containers);
  read_containers(spec["containers"], Container::Role::regular, pod.containers);
  if (spec["resources"].is_set()) pod.own_resources = read_own_resources(spec["resources"], pod.containers);
  read_containers(spec["ephemeralContainers"], Container::Role::ephemeral, pod.containers);
  for (const Problem& problem : problems.all()) {
    findings.add(problem.severity, {&object, problem.field}, problem.message, problem.hint);
  }
  if (problems.has_errors()) return std::nullopt;
  return pod;
}

}  // namespace kfast::node
