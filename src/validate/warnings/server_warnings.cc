#include "validate/warnings/server_warnings.h"

#include <algorithm>
#include <set>

#include "validate/comparisons.h"
#include "validate/warnings/common.h"
#include "validate/warnings/kinds.h"

namespace kfast::rules::warnings {
namespace {

struct KindCheck {
  std::string_view group;
  std::string_view kind;
  void (*check)(const Subject&);
};

constexpr KindCheck kKindChecks[] = {
    {"", "Endpoints", check_endpoints},
    {"", "Node", check_node},
    {"", "PersistentVolume", check_persistent_volume},
    {"", "PersistentVolumeClaim", check_claim},
    {"", "Pod", check_pod},
    {"", "PodTemplate", check_pod_template},
    {"", "ReplicationController", check_replica_set},
    {"", "ResourceQuota", check_quota},
    {"", "Secret", check_secret},
    {"", "Service", check_service},
    {"", "ServiceAccount", check_service_account},
    {"apiextensions.k8s.io", "CustomResourceDefinition", check_crd},
    {"apps", "DaemonSet", check_daemon_set},
    {"apps", "Deployment", check_deployment},
    {"apps", "ReplicaSet", check_replica_set},
    {"apps", "StatefulSet", check_stateful_set},
    {"batch", "CronJob", check_cron_job},
    {"batch", "Job", check_job},
    {"discovery.k8s.io", "EndpointSlice", check_endpoint_slice},
    {"networking.k8s.io", "Ingress", check_ingress},
    {"networking.k8s.io", "NetworkPolicy", check_network_policy},
    {"node.k8s.io", "RuntimeClass", check_runtime_class},
    {"storage.k8s.io", "CSIStorageCapacity", check_storage_capacity},
    {"storage.k8s.io", "StorageClass", check_storage_class},
};

struct DeprecatedApi {
  std::string_view group;
  std::string_view version;
  std::string_view kind_prefix;
  int since;
  std::string_view successor;
};

constexpr DeprecatedApi kDeprecatedApis[] = {
    {"", "v1", "ComponentStatus", 19, "the server's /livez and /readyz"},
    {"", "v1", "Endpoints", 33, "an EndpointSlice of discovery.k8s.io/v1"},
    {"admissionregistration.k8s.io", "v1beta1", "Validating", 31, "admissionregistration.k8s.io/v1"},
    {"flowcontrol.apiserver.k8s.io", "v1beta3", "", 29, "flowcontrol.apiserver.k8s.io/v1"},
    {"networking.k8s.io", "v1beta1", "", 34, "networking.k8s.io/v1"},
    {"resource.k8s.io", "v1beta1", "", 35, "resource.k8s.io/v1"},
    {"storage.k8s.io", "v1beta1", "VolumeAttributesClass", 34, "storage.k8s.io/v1"},
};

// Once for an object, however many there are.
void check_owners(const Field& owners) {
  if (owners.size() < 2) return;
  const auto state_of = [](Value flag) { return flag.is_true() ? 2 : static_cast<int>(flag.is_set()); };
  SeenIdentities seen;
  for (const Field field : owners.items()) {
    const Value owner = field.value();
    if (!seen.is_new(
            {{owner["uid"].text(), owner["name"].text(), owner["kind"].text(), owner["apiVersion"].text()},
             3 * state_of(owner["controller"]) + state_of(owner["blockOwnerDeletion"])})) {
      return warn(field, Rule::duplicate_entry, "repeats an earlier owner, and the server drops it");
    }
  }
}

void check_custom_finalizers(const Field& finalizers, Value old) {
  if (finalizers.size() == 0) return;
  SeenIdentities seen;
  for (const Value finalizer : old.items()) seen.is_new({{finalizer.text()}});
  for (const Field finalizer : finalizers.items()) {
    const std::string_view name = finalizer.text();
    if (contains(name, "/") || !is_qualified_name(name) ||
        is_one_of(name, {"kubernetes", "orphan", "foregroundDeletion"}) || !seen.is_new({{name}})) {
      continue;
    }
    warn(finalizer, Rule::nonstandard_name,
         fmt::format("{} is not of the form DOMAIN/NAME, so another controller may use it too",
                     in_quotes(name)));
  }
}

}  // namespace

KindWarnings::KindWarnings(const Resource& resource, int minor) {
  for (const KindCheck& entry : kKindChecks) {
    if (resource.is(entry.group, entry.kind)) check_ = entry.check;
  }
  for (const DeprecatedApi& api : kDeprecatedApis) {
    if (resource.group == api.group && resource.version == api.version &&
        resource.kind.starts_with(api.kind_prefix) && minor >= api.since) {
      successor_ = api.successor;
    }
  }
}

void KindWarnings::check(const Subject& subject, Problems& problems) const {
  std::vector<Problem>& all = problems.all();
  const std::size_t earlier = all.size();
  if (!successor_.empty()) {
    warn(subject.object["apiVersion"], Rule::deprecated_api,
         fmt::format("{} of {} is deprecated", subject.object["kind"].text(), subject.api_version),
         fmt::format("use {}", successor_));
  }
  check_owners(subject.object["metadata"]["ownerReferences"]);
  if (check_ != nullptr) check_(subject);
  if (earlier == 0 || all.size() == earlier) return;

  std::set<std::string> refused;
  for (const Problem& problem : std::span(all).first(earlier)) {
    if (problem.severity == Severity::error) refused.insert(problem.field);
  }
  const auto is_refused = [&](const Problem& warning) { return refused.contains(warning.field); };
  all.erase(std::remove_if(all.begin() + static_cast<std::ptrdiff_t>(earlier), all.end(), is_refused),
            all.end());
}

void check_custom_resource(const Field& object, Value old, const KindSchema& schema) {
  if (schema.crd_version["deprecated"].is_true()) {
    const Value own_words = schema.crd_version["deprecationWarning"];
    // The server sends no empty warning.
    if (!own_words.is_set() || !own_words.text().empty()) {
      warn(object["apiVersion"], Rule::deprecated_api,
           fmt::format("its CRD marks {} as deprecated{}{}", object["apiVersion"].text(),
                       own_words.is_set() ? ": " : "", own_words.text()));
    }
  }
  check_owners(object["metadata"]["ownerReferences"]);
  check_custom_finalizers(object["metadata"]["finalizers"], old["metadata"]["finalizers"]);
}

bool is_sent_by_server(const Finding& finding) {
  const std::optional<Rule> rule = rule_with_id(finding.rule);
  return finding.severity == Severity::warning && rule && *rule >= Rule::deprecated_api &&
         *rule <= Rule::doubtful_value;
}

}  // namespace kfast::rules::warnings
