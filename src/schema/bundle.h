#pragma once

#include <span>
#include <string>

#include "schema/resource.h"
#include "value/json_reader.h"

// A bundle is one JSON file with all that a server says about its kinds: an OpenAPI document without
// paths and descriptions, plus `formatVersion`, `kubernetesVersion` and `resources`. The built-in
// schemas and those of `kfast schemas export` are bundles.
namespace kfast {

constexpr std::string_view kBundleFileName = "schemas.json";

/// One resource or definition to a line, so that two bundles can be compared.
std::string write_bundle(int minor, const Resources& resources, std::span<const JsonDocument> openapi);

/// An OpenAPI document cut down to what a SchemaCache reads, which is about a tenth of it.
std::string essentials_of(Value openapi);

/// Fails for a damaged file, and for a format from a later release.
Result<JsonDocument> read_bundle(const std::string& path);

void add_bundled_resources(Value bundle, Resources& resources);

}  // namespace kfast
