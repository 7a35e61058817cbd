#include "apply/requests.h"

#include <array>

#include "base/encoding.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {

Request step_request(const Item& item, const ApplyJob& job, bool probe) {
  constexpr std::array<std::string_view, 3> kValidation = {"Strict", "Warn", "Ignore"};
  const Step& step = item.step;
  const bool creates = step.action == Plan::Action::create;
  Request request{.method = creates ? "POST" : "PATCH",
                  .path = creates ? item.collection().path() : item.path(),
                  .body = step.body};
  if (!creates) request.content_type = step.patch_type;
  if (!job.subresource.empty()) request.path += "/" + encode_url_part(job.subresource);
  add_query(request.path, "dryRun", probe || !job.writes() ? "All" : "");
  add_query(request.path, "fieldManager", step.is_oversized ? kServerSideManager : job.manager());
  add_query(request.path, "fieldValidation",
            kValidation[probe ? 0 : static_cast<std::size_t>(job.validation)]);
  if (step.action == Plan::Action::server_side_apply)
    add_query(request.path, "force", step.forces ? "true" : "false");
  request.is_repeatable = probe || !job.writes() || step.action == Plan::Action::server_side_apply;
  return request;
}

Request apply_request(std::string path, std::string body, std::string_view manager, bool forces) {
  add_query(path, "fieldManager", manager);
  add_query(path, "force", forces ? "true" : "false");
  return {
      .method = "PATCH", .path = std::move(path), .body = std::move(body), .content_type = kApplyPatchType};
}

Request delete_request(const Item& item, const Deletion& deletion, bool is_dry_run) {
  constexpr std::array<std::string_view, 3> kPolicies = {"Background", "Foreground", "Orphan"};
  Arena arena(256);
  const Value all = Value::of_string("All");
  MapBuilder options;
  options.add("propagationPolicy", kPolicies[static_cast<std::size_t>(deletion.cascade)]);
  if (deletion.grace_period >= 0) options.add("gracePeriodSeconds", Value::of_integer(deletion.grace_period));
  if (is_dry_run) options.add("dryRun", Value::of_list(arena, {&all, 1}));
  if (!item.uid.empty()) options.add("preconditions", MapBuilder().add("uid", item.uid).build(arena));
  return {.method = "DELETE", .path = item.path(), .body = to_json(options.build(arena))};
}

}  // namespace kfast
