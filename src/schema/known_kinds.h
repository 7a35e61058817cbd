#pragma once

#include "manifest/object.h"
#include "schema/bundle.h"
#include "schema/cache.h"
#include "schema/release.h"
#include "schema/resource.h"

namespace kfast {

/// What a run knows about a server's kinds, from discovery, bundles and CRDs.
struct KnownKinds {
  Resources resources;
  SchemaCache schemas;
  int minor = kDefaultMinor;  ///< The x of the server's version, 1.x.

  void add_bundle(JsonDocument bundle) {
    add_bundled_resources(bundle.root(), resources);
    schemas.add_document(std::move(bundle));
  }

  void use_builtin(int version) { add_bundled_resources(schemas.use_builtin(version), resources); }

  /// Those among the objects.
  void add_crds(std::span<const Object> objects) {
    for (const Object& object : objects) {
      if (object.is_crd()) add_crd(object.root);
    }
  }

  /// In place of what was known of their kinds, whose other versions are gone once these are applied.
  void replace_crds(std::span<const Value> crds) {
    for (const Value crd : crds) {
      const Value spec = crd["spec"];
      if (spec["versions"].size() > 0 && spec["names"]["plural"].is_set() &&
          !is_builtin_group(spec["group"].text()))
        resources.remove(spec["group"].text(), spec["names"]["kind"].text());
    }
    for (const Value crd : crds) add_crd(crd);
  }

  void add_crd(Value crd) {
    if (is_builtin_group(crd["spec"]["group"].text())) return;
    for (Resource& resource : resources_of_crd(crd)) {
      const Resource* known = resources.find(resource.api_version(), resource.kind);
      resource.is_served = known != nullptr && known->is_served;
      resources.add(std::move(resource));
    }
    schemas.add_crd(crd);
  }
};

}  // namespace kfast
