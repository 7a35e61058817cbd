#include "base/text.h"
#include "defaults/image.h"
#include "defaults/pod_resources.h"
#include "defaults/spelling.h"
#include "defaults/type_defaults.h"

namespace kfast::defaults {
namespace {

constexpr int kPodLevelResourcesSince = 34;
constexpr int kImageVolumesSince = 35;

void fill_pull_policy(Draft& draft, std::string_view policy, std::string_view image) {
  if (!draft[policy].exists())
    draft.fill(policy, is_latest_image(draft[image].text()) ? "Always" : "IfNotPresent");
}

bool is_huge_pages(std::string_view resource) { return resource.starts_with("hugepages-"); }

// For huge pages, a Pod's limit is that of its containers unless it says something of its own.
void fill_huge_page_limits(Draft& resources, Value spec) {
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const Value container : spec[list].items()) {
      for (const Member& limit : container["resources"]["limits"].members()) {
        const std::string_view name = limit.name();
        if (!is_huge_pages(name) || resources["requests"][name].exists() ||
            resources["limits"][name].exists())
          continue;
        const Value peak =
            spelled_quantity(resources.arena(), containers_peak(spec, "limits", name).value_or(Quantity()));
        resources.edit("limits", [&](Draft& limits) { limits.fill(name, peak); });
      }
    }
  }
}

void default_pod_level_resources(Draft& resources, Value spec) {
  if (!resources["limits"].exists() && !resources["requests"].exists()) return;
  fill_huge_page_limits(resources, spec);
  const Value limits = resources["limits"];
  if (!limits.exists()) return;
  resources.edit("requests", [&](Draft& requests) {
    for (const std::string_view name : {"cpu", "memory"}) {
      if (const auto peak = containers_peak(spec, "requests", name))
        requests.fill(name, spelled_quantity(resources.arena(), *peak));
      requests.fill(name, limits[name]);
    }
    for (const Member& limit : limits.members()) {
      if (is_huge_pages(limit.name())) requests.fill(limit.name(), limit.value);
    }
  });
}

void default_container_of_pod(Draft& container, bool is_on_host_network) {
  container.edit("resources",
                 [](Draft& resources) { resources.fill_entries("requests", resources["limits"]); });
  if (!is_on_host_network) return;
  container.edit_items("ports", [](Draft& port) {
    if (port["containerPort"].integer() != 0) port.fill("hostPort", port["containerPort"]);
  });
}

}  // namespace

// A template gets none of these.
void default_pod(Draft& pod) {
  default_pod_template(pod);
  pod.edit("spec", [](Draft& spec) {
    const bool is_on_host_network = spec["hostNetwork"].is_true();
    for (const std::string_view list : {"initContainers", "containers"})
      spec.edit_items(list,
                      [&](Draft& container) { default_container_of_pod(container, is_on_host_network); });
    if (spec.minor() >= kPodLevelResourcesSince && spec["resources"].exists())
      spec.edit("resources", [so_far = spec.build()](Draft& resources) {
        default_pod_level_resources(resources, so_far);
      });
    spec.fill_bool("enableServiceLinks", true);
    if (spec["terminationGracePeriodSeconds"].integer() < 0)
      spec.set("terminationGracePeriodSeconds", Value::of_integer(1));
  });
}

// Init containers were once declared in annotations, which the server now drops.
void default_pod_template(Draft& pod) {
  const auto is_dropped = [](const Member& annotation) {
    return annotation.name().starts_with("pod.") &&
           is_one_of(annotation.name(),
                     {"pod.beta.kubernetes.io/init-containers", "pod.alpha.kubernetes.io/init-containers",
                      "pod.beta.kubernetes.io/init-container-statuses",
                      "pod.alpha.kubernetes.io/init-container-statuses"});
  };
  if (std::ranges::none_of(pod["metadata"]["annotations"].members(), is_dropped)) return;
  pod.edit("metadata", [&](Draft& metadata) {
    metadata.edit("annotations", [&](Draft& annotations) {
      annotations.change_each(
          [&](const Member& member) { return is_dropped(member) ? Value() : member.value; });
    });
    if (metadata["annotations"].size() == 0) metadata.set("annotations", Value());
  });
}

void default_pod_spec(Draft& spec) {
  spec.fill("dnsPolicy", "ClusterFirst");
  spec.fill("restartPolicy", "Always");
  spec.fill("schedulerName", "default-scheduler");
  spec.fill("securityContext", Value::empty_map());
  spec.fill_integer("terminationGracePeriodSeconds", 30);
  spec.fill("serviceAccountName", spec["serviceAccount"]);
  if (spec["serviceAccount"] != spec["serviceAccountName"])
    spec.set("serviceAccount", spec["serviceAccountName"]);
}

void default_pod_status(Draft& status) { align_first_item(status, "podIP", "podIPs", "ip"); }

void default_container(Draft& container) {
  fill_pull_policy(container, "imagePullPolicy", "image");
  container.fill("terminationMessagePath", "/dev/termination-log");
  container.fill("terminationMessagePolicy", "File");
}

void default_probe(Draft& probe) {
  probe.fill_integer("timeoutSeconds", 1);
  probe.fill_integer("periodSeconds", 10);
  probe.fill_integer("successThreshold", 1);
  probe.fill_integer("failureThreshold", 3);
}

void default_http_get(Draft& action) {
  action.fill("path", "/");
  action.fill("scheme", "HTTP");
}

void default_volume(Draft& volume) {
  if (volume.size() == 1 && volume["name"].exists()) volume.fill("emptyDir", Value::empty_map());
}

void default_image_volume(Draft& source) {
  if (source.minor() >= kImageVolumesSince) fill_pull_policy(source, "pullPolicy", "reference");
}

// The schemas of later releases have the defaults of these three.
void default_azure_disk(Draft& source) {
  source.fill("cachingMode", "ReadWrite");
  source.fill("fsType", "ext4");
  source.fill("kind", "Shared");
  source.fill_bool("readOnly", false);
}

void default_rbd(Draft& source) {
  source.fill("keyring", "/etc/ceph/keyring");
  source.fill("pool", "rbd");
  source.fill("user", "admin");
}

void default_scale_io(Draft& source) {
  source.fill("fsType", "xfs");
  source.fill("storageMode", "ThinProvisioned");
}

}  // namespace kfast::defaults
