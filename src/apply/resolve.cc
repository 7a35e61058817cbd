#include "apply/resolve.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/names.h"
#include "validate/unknown_kind.h"
#include "value/edit.h"

namespace kfast {
namespace {

// kubectl reads these before it sends anything.
std::optional<Finding> find_unreadable_metadata(const Object& object) {
  const auto not_text = [&](const Member& member, const std::string& path) -> std::optional<Finding> {
    if (member.value.is_string() || member.value.is_null()) return std::nullopt;
    const std::string_view type = member.value.is_bool()     ? "bool"
                                  : member.value.is_number() ? "number"
                                                             : "a list or map";
    Finding finding = object.quoting_finding(
        Severity::error, path, fmt::format("cannot unmarshal {} into a string", type), member.key.offset());
    finding.hint = "put the value in quotes";
    return finding;
  };
  for (const Member& member : object.root["metadata"].members()) {
    const std::string_view key = member.name();
    if (key == "name" || key == "namespace") {
      if (!member.value.is_string()) {
        if (auto finding = not_text(member, fmt::format("metadata.{}", key))) return finding;
      }
    } else if (key == "labels" || key == "annotations") {
      if (member.value.is_set() && !member.value.is_map()) {
        return object.quoting_finding(Severity::error, fmt::format("metadata.{}", key), "must be a map");
      }
      for (const Member& entry : member.value.members()) {
        if (entry.value.is_string()) continue;
        std::string path = fmt::format("metadata.{}", key);
        append_key(path, entry.name());
        if (auto finding = not_text(entry, path)) return finding;
      }
    }
  }
  return std::nullopt;
}

Value with_empty_text_for_null_annotations(Arena& arena, Value manifest) {
  const Value annotations = manifest["metadata"]["annotations"];
  if (std::ranges::none_of(annotations.members(), &Value::is_null, &Member::value)) return manifest;
  return with(arena, manifest, {"metadata", "annotations"}, with_nulls_as_text(arena, annotations));
}

class Resolver {
 public:
  explicit Resolver(Session& session) : session_(session), default_namespace_(session.default_namespace()) {}

  void run() {
    for (const Object& object : session_.manifests.objects) {
      Item& item = session_.ledger.add_item();
      item.object = &object;
      item.name = object.name();
      if (std::optional<Finding> error = address(item)) {
        session_.ledger.fail(item, std::move(*error));
      } else {
        remember(item);
      }
    }
    for (Item* item : session_.ledger.open_items()) {
      if (const auto home = homes_.find(item->namespace_name); home != homes_.end())
        item->home = home->second;
      if (const auto crd = crds_.find({item->resource->group, item->resource->kind}); crd != crds_.end())
        item->crd = crd->second;
    }
  }

 private:
  std::optional<Finding> address(Item& item) {
    const Object& object = *item.object;
    item.resource = session_.known.resources.find(object.api_version, object.kind);
    if (item.resource == nullptr) {
      const std::string outage = session_.discovery ? session_.discovery->outage_of(object.group()) : "";
      if (!outage.empty()) return object.finding(Severity::error, "", outage + "; check its APIService");
      return unknown_kind(object, session_.known.resources,
                          "install its CRD first, or add that to the input");
    }
    if (std::optional<Finding> error = find_unreadable_metadata(object)) return error;
    if (item.name.empty()) {
      const bool is_generated = object.root["metadata"]["generateName"].is_set();
      return object.finding(
          Severity::error, "metadata.name",
          is_generated ? "is required; generateName works only with kubectl create" : "is required");
    }
    const std::string_view written = object.root["metadata"]["namespace"].text();
    const std::string& demanded = session_.demanded_namespace();
    if (item.resource->is_namespaced) {
      if (!written.empty() && !demanded.empty() && written != demanded) {
        return object.quoting_finding(
            Severity::error, "metadata.namespace",
            fmt::format("\"{}\" does not match the namespace \"{}\" given with -n; leave out one of them",
                        written, demanded));
      }
      item.namespace_name = written.empty() ? default_namespace_ : written;
    }
    if (!is_path_segment(item.name) || !is_path_segment(item.namespace_name)) {
      return object.quoting_finding(Severity::error,
                                    is_path_segment(item.name) ? "metadata.namespace" : "metadata.name",
                                    "may not be '.' or '..', or contain '/' or '%'");
    }
    item.manifest = with_empty_text_for_null_annotations(session_.arena, object.root);
    if (written.empty() || !item.resource->is_namespaced) {
      const Value name = item.resource->is_namespaced ? Value::of_string(item.namespace_name) : Value();
      item.manifest = with(session_.arena, item.manifest, {"metadata", "namespace"}, name);
    }
    return std::nullopt;
  }

  void remember(Item& item) {
    const auto [entry, is_new] = latest_.try_emplace(
        {item.name, item.namespace_name, item.resource->kind, item.resource->group}, &item);
    if (!is_new) {
      Item& earlier = *std::exchange(entry->second, &item);
      earlier.is_defined_again = true;
      item.first_definition = earlier.first_definition == nullptr ? &earlier : earlier.first_definition;
    } else if (item.is("", "Namespace")) {
      homes_.emplace(item.name, &item);
    } else if (item.object->is_crd()) {
      const Value spec = item.manifest["spec"];
      if (!is_builtin_group(spec["group"].text()))
        crds_.try_emplace({spec["group"].text(), spec["names"]["kind"].text()}, &item);
    }
  }

  Session& session_;
  std::string default_namespace_;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view, std::string_view>, Item*> latest_;
  std::map<std::string_view, Item*> homes_;
  std::map<std::pair<std::string_view, std::string_view>, Item*> crds_;
};

}  // namespace

void resolve_objects(Session& session) { Resolver(session).run(); }

}  // namespace kfast
