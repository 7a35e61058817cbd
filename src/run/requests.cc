#include "run/requests.h"

#include <array>

#include "base/encoding.h"
#include "cluster/rest.h"
#include "merge/ownership.h"
#include "merge/plan.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

std::string delete_options(const Change& change, bool is_dry_run) {
  constexpr std::array<std::string_view, 3> kPolicies = {"Background", "Foreground", "Orphan"};
  const Deletion& deletion = change.deletion;
  Arena arena(256);
  const Value all = Value::of_string("All");
  MapBuilder options;
  options.add("propagationPolicy", kPolicies[static_cast<std::size_t>(deletion.cascade)]);
  if (deletion.grace_period >= 0) options.add("gracePeriodSeconds", Value::of_integer(deletion.grace_period));
  if (is_dry_run) options.add("dryRun", Value::of_list(arena, {&all, 1}));
  MapBuilder preconditions;
  if (!change.preconditions.uid.empty()) preconditions.add("uid", change.preconditions.uid);
  if (!change.preconditions.resource_version.empty())
    preconditions.add("resourceVersion", change.preconditions.resource_version);
  if (!preconditions.empty()) options.add("preconditions", preconditions.build(arena));
  return to_json(options.build(arena));
}

}  // namespace

Request request_for(const Target& target, const Change& change, const WriteOptions& options) {
  constexpr std::array<std::string_view, 3> kValidation = {"Strict", "Warn", "Ignore"};
  const bool creates = change.action == Change::Action::create;
  const bool applies = change.action == Change::Action::server_side_apply;
  std::string path = creates ? path_of(target.collection()) : path_of(target.collection(), target.name);
  if (change.action == Change::Action::remove)
    return {.method = "DELETE", .path = std::move(path), .body = delete_options(change, options.is_dry_run)};
  if (!options.subresource.empty()) path += "/" + encode_url_part(options.subresource);
  add_query(path, "dryRun", options.is_dry_run ? "All" : "");
  add_query(path, "fieldManager", change.oversized ? kServerSideManager : options.manager);
  add_query(path, "fieldValidation", kValidation[static_cast<std::size_t>(options.validation)]);
  if (applies) add_query(path, "force", change.forces_conflicts ? "true" : "false");
  return {.method = creates ? "POST" : "PATCH",
          .path = std::move(path),
          .body = change.body,
          .content_type = creates ? kJson : change.patch_type,
          .is_repeatable = options.is_dry_run || applies};
}

Request apply_request(const Target& target, std::string body, std::string_view manager, bool forces) {
  std::string path = path_of(target.collection(), target.name);
  add_query(path, "fieldManager", manager);
  add_query(path, "force", forces ? "true" : "false");
  return {
      .method = "PATCH", .path = std::move(path), .body = std::move(body), .content_type = kApplyPatchType};
}

}  // namespace kfast
