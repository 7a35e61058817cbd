#include "admission/server_additions.h"

#include "admission/partial_values.h"
#include "value/edit.h"

namespace kfast::admission {
namespace {

Value unknown_unless_set(Arena& arena, Value map, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (!map[key].is_set()) map = overlaid(arena, map, {input_member(key)});
  }
  return map;
}

Value allocated_service_spec(Arena& arena, Value spec) {
  const std::string_view type = spec["type"].text();
  if (type == "ExternalName") return spec;
  spec = unknown_unless_set(arena, spec, {"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"});
  if (type == "LoadBalancer" && spec["externalTrafficPolicy"].text() == "Local")
    spec = unknown_unless_set(arena, spec, {"healthCheckNodePort"});
  if (type != "NodePort" && !spec["allocateLoadBalancerNodePorts"].is_true()) return spec;
  std::vector<Value> ports;
  for (const Value port : spec["ports"].items())
    ports.push_back(unknown_unless_set(arena, port, {"nodePort"}));
  return overlaid(arena, spec, {input_member("ports", Value::of_list(arena, ports))});
}

Value generated_job_spec(Arena& arena, Value spec) {
  if (spec["manualSelector"].is_true()) return spec;
  const Value pod = spec["template"];
  const Value labels = unknown_unless_set(
      arena, pod["metadata"]["labels"],
      {"job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid"});
  const Value metadata = overlaid(arena, pod["metadata"], {input_member("labels", labels)});
  return overlaid(arena, unknown_unless_set(arena, spec, {"selector"}),
                  {input_member("template", overlaid(arena, pod, {input_member("metadata", metadata)}))});
}

// Absent for a kind whose spec the server leaves alone.
Value completed_spec(Arena& arena, const Resource& resource, Value spec) {
  if (resource.is("", "Service")) return allocated_service_spec(arena, spec);
  if (resource.is("batch", "Job")) return generated_job_spec(arena, spec);
  if (resource.is("", "Namespace")) return unknown_unless_set(arena, spec, {"finalizers"});
  if (!resource.is("certificates.k8s.io", "CertificateSigningRequest")) return {};
  return overlaid(
      arena, spec,
      {input_member("username"), input_member("uid"), input_member("groups"), input_member("extra")});
}

bool is_from_a_server(Value object) { return object["metadata"]["uid"].is_set(); }

Value completed_metadata(Arena& arena, const Request& request, Value metadata) {
  const Value old = request.old["metadata"];
  const Value name = metadata["name"];
  metadata = overlaid(
      arena, metadata,
      {input_member("name", name.text().empty() ? Value() : name), input_member("uid", old["uid"]),
       input_member("creationTimestamp", is_from_a_server(request.old) ? old["creationTimestamp"] : Value()),
       input_member("generation"), input_member("managedFields")});
  if (request.old.exists())
    metadata = overlaid(arena, metadata, {input_member("resourceVersion", old["resourceVersion"])});
  if (!request.resource.is("apps", "DaemonSet")) return metadata;
  const Value annotations =
      overlaid(arena, metadata["annotations"], {input_member("deprecated.daemonset.template.generation")});
  return overlaid(arena, metadata, {input_member("annotations", annotations)});
}

}  // namespace

Value as_mutated(Arena& arena, const Request& request, Value object) {
  if (!request.old.exists()) return object;
  return overlaid(arena, object,
                  {input_member("metadata", completed_metadata(arena, request, object["metadata"]))});
}

Value as_validated(Arena& arena, const Request& request, Value object) {
  // A write to the object leaves its status alone, and a new custom resource has none.
  const bool lacks_status = request.schema.is_custom && !request.old["status"].exists() &&
                            (!request.old.exists() || is_from_a_server(request.old));
  if (request.resource.has_status) {
    const Value status = is_from_a_server(request.old) ? request.old["status"] : Value();
    object = lacks_status ? with(arena, object, "status", {})
                          : overlaid(arena, object, {input_member("status", status)});
  }
  if (const Value spec = completed_spec(arena, request.resource, object["spec"]); spec.exists())
    object = overlaid(arena, object, {input_member("spec", spec)});
  return overlaid(arena, object,
                  {input_member("metadata", completed_metadata(arena, request, object["metadata"]))});
}

Value as_stored_before(Arena& arena, const Request& request) {
  if (!is_from_a_server(request.old)) return as_validated(arena, request, request.old);
  const Value metadata = unknown_unless_set(arena, request.old["metadata"], {"managedFields"});
  return overlaid(arena, request.old, {input_member("metadata", metadata)});
}

}  // namespace kfast::admission
