#include "admission/default_plugins.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "admission/appended.h"
#include "admission/pod_resources.h"
#include "admission/service_account.h"
#include "base/text.h"
#include "validate/gates.h"
#include "value/edit.h"
#include "value/quantities.h"

namespace kfast::admission {
namespace {

constexpr GroupKind kPriorityClassKind{"scheduling.k8s.io", "PriorityClass"};

struct PodPriority {
  std::string_view class_name;
  std::int64_t value = 0;
  std::string_view preemption = "PreemptLowerPriority";
};

PodPriority priority_of_class(const Setting& setting) {
  return {setting.name(), setting.object["value"].integer(), setting.object["preemptionPolicy"].text()};
}

// Nothing for a class that is not known.
std::optional<PodPriority> priority_for(const Settings& settings, Stage stage, std::string_view name) {
  if (name == "system-cluster-critical") return PodPriority{name, 2'000'000'000};
  if (name == "system-node-critical") return PodPriority{name, 2'000'001'000};
  if (!name.empty()) {
    const Setting* known = settings.find(kPriorityClassKind, "", name, stage);
    return known == nullptr ? std::nullopt : std::optional(priority_of_class(*known));
  }
  PodPriority lowest;
  for (const Setting* setting : settings.all(kPriorityClassKind)) {
    if (!setting->binds(stage) || !setting->object["globalDefault"].is_true()) continue;
    const PodPriority priority = priority_of_class(*setting);
    if (lowest.class_name.empty() || priority.value < lowest.value) lowest = priority;
  }
  return lowest;
}

Value with_priority(Arena& arena, const Settings& settings, Stage stage, Value spec) {
  const std::string_view name = spec["priorityClassName"].text();
  const std::optional<PodPriority> priority = priority_for(settings, stage, name);
  if (!priority) return spec;
  if (name != priority->class_name)
    spec = with(arena, spec, "priorityClassName", Value::of_string(priority->class_name));
  if (!spec["priority"].is_set()) spec = with(arena, spec, "priority", Value::of_integer(priority->value));
  if (spec["preemptionPolicy"].is_set()) return spec;
  return with(arena, spec, "preemptionPolicy", Value::of_string(priority->preemption));
}

Value with_default_tolerations(Arena& arena, Value spec) {
  for (const std::string_view taint : {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}) {
    const auto is_for_taint = [&](Value toleration) {
      return is_one_of(toleration["key"].text(), {taint, ""}) &&
             is_one_of(toleration["effect"].text(), {"NoExecute", ""});
    };
    if (std::ranges::any_of(spec["tolerations"].items(), is_for_taint)) continue;
    MapBuilder toleration;
    toleration.add("key", taint).add("operator", "Exists").add("effect", "NoExecute");
    toleration.add("tolerationSeconds", Value::of_integer(300));
    spec = with_appended(arena, spec, "tolerations", toleration.build(arena));
  }
  return spec;
}

// Whether `wide` tolerates all that `narrow` does.
bool covers_toleration(Value wide, Value narrow) {
  if (wide == narrow) return true;
  const bool takes_any_value = wide["operator"].text() == "Exists";
  const bool takes_any_key = takes_any_value && wide["key"].text().empty();
  if (!takes_any_key && wide["key"].text() != narrow["key"].text()) return false;
  if (!is_one_of(wide["effect"].text(), {"", narrow["effect"].text()})) return false;
  const Value seconds = wide["tolerationSeconds"];
  if (seconds.is_set() && narrow["tolerationSeconds"].integer(INT64_MAX) > seconds.integer()) return false;
  return takes_any_value ||
         (narrow["operator"].text() == "Equal" && narrow["value"].text() == wide["value"].text());
}

// Both lists, without what another item covers.
Value merged_tolerations(Arena& arena, Value own, Value added) {
  constexpr std::size_t kMostCompared = 256;  // Each is compared with each.
  std::vector<Value> all(own.items().begin(), own.items().end());
  all.insert(all.end(), added.items().begin(), added.items().end());
  std::vector<Value> kept;
  for (auto item = all.begin(); item != all.end(); ++item) {
    const auto covers = [&](Value other) { return covers_toleration(other, *item); };
    const auto is_wider = [&](Value other) { return other != *item && covers(other); };
    if (all.size() > kMostCompared ||
        (std::ranges::none_of(kept, covers) && std::none_of(item + 1, all.end(), is_wider)))
      kept.push_back(*item);
  }
  return Value::of_list(arena, kept).at_offset(own.offset());
}

Value runtime_class_of(const Settings& settings, Stage stage, Value spec) {
  const std::string_view name = spec["runtimeClassName"].text();
  const Setting* known =
      name.empty() ? nullptr : settings.find({"node.k8s.io", "RuntimeClass"}, "", name, stage);
  return known == nullptr ? Value() : known->object;
}

Value with_runtime_class(Arena& arena, Value runtime_class, Value spec) {
  const Value overhead = runtime_class["overhead"]["podFixed"];
  if (overhead.size() > 0 && spec["overhead"].size() == 0) spec = with(arena, spec, "overhead", overhead);
  const Value scheduling = runtime_class["scheduling"];
  if (!scheduling.is_set()) return spec;
  for (const Member& label : scheduling["nodeSelector"].members()) {
    if (!spec["nodeSelector"][label.name()].exists())
      spec = with(arena, spec, {"nodeSelector", label.name()}, label.value);
  }
  return with(arena, spec, "tolerations",
              merged_tolerations(arena, spec["tolerations"], scheduling["tolerations"]));
}

Value completed_pod_spec(Arena& arena, const Settings& settings, const Request& request, Value pod) {
  Value spec = with_default_tolerations(arena, pod["spec"]);
  if (request.old.exists()) return spec;
  if (!pod["metadata"]["annotations"]["kubernetes.io/config.mirror"].exists())
    spec = with_service_account(arena, settings, request, spec);
  spec = with_priority(arena, settings, request.stage, spec);
  return with_runtime_class(arena, runtime_class_of(settings, request.stage, spec), spec);
}

// A kind of class, and how an object comes by the default one.
struct DefaultClass {
  GroupKind kind;
  std::string_view field;
  std::string_view annotation;  // Names the class in place of the field.
  std::string_view mark;
  std::string_view old_mark;
};

constexpr DefaultClass kDefaultStorageClass{{"storage.k8s.io", "StorageClass"},
                                            "storageClassName",
                                            "volume.beta.kubernetes.io/storage-class",
                                            "storageclass.kubernetes.io/is-default-class",
                                            "storageclass.beta.kubernetes.io/is-default-class"};
constexpr DefaultClass kDefaultIngressClass{{"networking.k8s.io", "IngressClass"},
                                            "ingressClassName",
                                            "kubernetes.io/ingress.class",
                                            "ingressclass.kubernetes.io/is-default-class",
                                            {}};

// The newest of several wins, and then the first by name. Null if their ages are not known.
const Setting* find_default_class(const Settings& settings, Stage stage, const DefaultClass& sort) {
  const auto created = [](const Setting* setting) {
    return setting->written_at == 0 ? setting->object["metadata"]["creationTimestamp"].text() : "";
  };
  const Setting* best = nullptr;
  for (const Setting* setting : settings.all(sort.kind)) {
    const Value marks = setting->object["metadata"]["annotations"];
    if (!setting->binds(stage) || !is_one_of("true", {marks[sort.mark].text(), marks[sort.old_mark].text()}))
      continue;
    if (best != nullptr && (created(best).empty() || created(setting).empty())) return nullptr;
    if (best == nullptr ||
        std::pair(created(best), setting->name()) < std::pair(created(setting), best->name()))
      best = setting;
  }
  return best;
}

Value with_default_class(Arena& arena, const Settings& settings, Stage stage, const DefaultClass& sort,
                         Value object) {
  if (object["spec"][sort.field].is_set() || object["metadata"]["annotations"][sort.annotation].exists())
    return object;
  const Setting* found = find_default_class(settings, stage, sort);
  return found == nullptr ? object
                          : with(arena, object, {"spec", sort.field}, Value::of_string(found->name()));
}

Value with_finalizer(Arena& arena, Value object, std::string_view name) {
  const Value finalizer = Value::of_string(name);
  const std::span<const Value> present = object["metadata"]["finalizers"].items();
  if (std::ranges::find(present, finalizer) != present.end()) return object;
  return with(arena, object, "metadata", with_appended(arena, object["metadata"], "finalizers", finalizer));
}

void check_pod_priority(const Field& spec, const PodPriority& priority) {
  if (spec["priority"].integer(priority.value) != priority.value) {
    spec["priority"].reject("must be left out, or be the {} of PriorityClass {}", priority.value,
                            in_quotes(priority.class_name));
  }
  if (spec["preemptionPolicy"].text_or(priority.preemption) != priority.preemption) {
    spec["preemptionPolicy"].reject("must be left out, or be the {} of PriorityClass {}", priority.preemption,
                                    in_quotes(priority.class_name));
  }
}

void check_pod_runtime(const Field& spec, Value runtime_class) {
  const std::string_view name = runtime_class["metadata"]["name"].text();
  const Value overhead = spec["overhead"].value();
  const Value fixed = runtime_class["overhead"]["podFixed"];
  const auto is_fixed = [&](const Member& amount) {
    return amount_in(fixed, amount.name()) == quantity_or_zero(amount.value);
  };
  if (overhead.size() > 0 &&
      (overhead.size() != fixed.size() || !std::ranges::all_of(overhead.members(), is_fixed)))
    spec["overhead"].reject("must be left out, or be that of RuntimeClass {}", in_quotes(name));
  for (const Member& label : runtime_class["scheduling"]["nodeSelector"].members()) {
    const Field own = spec["nodeSelector"][label.name()];
    if (own.is_set() && own.text() != label.value.text())
      own.reject("contradicts RuntimeClass {}, which selects {}", in_quotes(name),
                 in_quotes(label.value.text()));
  }
}

}  // namespace

Value with_plugin_defaults(Arena& arena, const Settings& settings, const Request& request, Value object) {
  const Resource& resource = request.resource;
  if (resource.is("", "Pod"))
    return with(arena, object, "spec", completed_pod_spec(arena, settings, request, object));
  if (request.old.exists()) return object;
  if (resource.is("", "PersistentVolumeClaim")) {
    object = with_default_class(arena, settings, request.stage, kDefaultStorageClass, object);
    return with_finalizer(arena, object, "kubernetes.io/pvc-protection");
  }
  if (resource.is("", "PersistentVolume"))
    return with_finalizer(arena, object, "kubernetes.io/pv-protection");
  if (resource.is("storage.k8s.io", "VolumeAttributesClass") &&
      request.release.on[Gate("VolumeAttributesClass").index()])
    return with_finalizer(arena, object, "kubernetes.io/vac-protection");
  if (resource.is("networking.k8s.io", "Ingress"))
    return with_default_class(arena, settings, request.stage, kDefaultIngressClass, object);
  return object;
}

void check_pod_classes(const Settings& settings, const Request& request, const Field& object) {
  if (!request.resource.is("", "Pod") || request.old.exists()) return;
  const Field spec = object["spec"];
  const auto priority = priority_for(settings, request.stage, spec["priorityClassName"].text());
  if (priority && !priority->class_name.empty()) check_pod_priority(spec, *priority);
  const Value runtime_class = runtime_class_of(settings, request.stage, spec.value());
  if (runtime_class.exists()) check_pod_runtime(spec, runtime_class);
}

}  // namespace kfast::admission
