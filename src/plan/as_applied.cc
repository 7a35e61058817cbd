#include "plan/as_applied.h"

#include "defaults/defaults.h"
#include "manifest/metadata.h"
#include "merge/ownership.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// What may change in these two depends on their status.
Value settled_status(Arena& arena, Value object, const Resource& resource) {
  const Value spec = object["spec"];
  if (resource.is("", "PersistentVolumeClaim"))
    return MapBuilder().add("phase", "Bound").add("capacity", spec["resources"]["requests"]).build(arena);
  if (!resource.is_crd()) return object["status"];
  const Value established = MapBuilder().add("type", "Established").add("status", "True").build(arena);
  std::vector<Value> stored;
  for (const Value version : spec["versions"].items()) {
    if (version["storage"].is_true()) stored.push_back(version["name"]);
  }
  return MapBuilder()
      .add("acceptedNames", spec["names"])
      .add("conditions", Value::of_list(arena, {&established, 1}))
      .add("storedVersions", Value::of_list(arena, stored))
      .build(arena);
}

}  // namespace

Value as_applied(Arena& arena, Value manifest, const Resource& resource, const KindSchema& schema,
                 int minor) {
  // Its offsets are those of another file than the one that findings will be about.
  const Value object = with_defaults(arena, deep_copy(arena, manifest), resource, schema, minor);
  if (manifest["metadata"]["uid"].exists()) return object;
  const Value applied =
      with_annotation(arena, with(arena, object, "status", settled_status(arena, object, resource)),
                      kLastApplied, Value::of_string(arena.copy(to_json(manifest))));
  // An object that outgrows the annotation loses the fields that left it only if that has an owner.
  Value owner = MapBuilder().add("manager", kClientSideManager).add("operation", "Update").build(arena);
  owner =
      with(arena, owner,
           {"fieldsV1", "f:metadata", "f:annotations", "f:kubectl.kubernetes.io/last-applied-configuration"},
           Value::empty_map());
  return with(arena, applied, {"metadata", "managedFields"}, Value::of_list(arena, {&owner, 1}));
}

}  // namespace kfast
