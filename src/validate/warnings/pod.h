#pragma once

#include "validate/rules.h"

// The warnings for a pod, or the template of one.
namespace kfast::rules::warnings {

struct PodParts {
  const Subject& owner;
  Field metadata;
  Field spec;
  bool is_pod;  ///< A Pod gets more defaults than a template.
};

void check_pod_parts(const PodParts& pod);

// pod_ports.cc
/// For the ports of all its containers.
void check_pod_ports(const PodParts& pod);

// pod_volumes.cc
void check_pod_volumes(const Field& volumes, const PodParts& pod);

template <class Visit>
void for_each_container(const Field& spec, const Visit& visit) {
  for (const Field container : spec["initContainers"].items()) visit(container);
  for (const Field container : spec["containers"].items()) visit(container);
}

}  // namespace kfast::rules::warnings
