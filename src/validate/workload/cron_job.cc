#include "base/text.h"
#include "validate/metadata.h"
#include "validate/workload/common.h"
#include "validate/workload/kinds.h"
#include "validate/workload/schedule.h"
#include "validate/workload/time_zones.h"

namespace kfast::rules::workload {
namespace {

void check_schedule(const Field& spec, Value old) {
  const Field schedule = spec["schedule"];
  if (!require(schedule)) return;
  if (contains(schedule.text(), "TZ")) {
    // Those that already name a zone there may go on doing so.
    if (contains(old.text(), "TZ") && !spec["timeZone"].is_set()) return;
    return schedule.report(Severity::error, Rule::invalid_value, "may not name a time zone",
                           "use spec.timeZone");
  }
  if (const std::string fault = schedule_fault(schedule.text()); !fault.empty()) schedule.reject("{}", fault);
}

void check_time_zone(const Field& zone, Value old) {
  if (!zone.is_set() || zone.value() == old || is_time_zone(zone.text())) return;
  zone.report(Severity::error, Rule::invalid_value,
              "is not the name of a time zone, such as Europe/Berlin or Etc/UTC",
              hint_for_time_zone(zone.text()));
}

}  // namespace

void check_cron_job(const Subject& cron_job) {
  // Each Job's name has 11 characters more.
  constexpr std::size_t kLongestName = 52;
  const Field metadata = cron_job.object["metadata"];
  const bool is_generated = metadata["name"].is_empty();
  const Field name = metadata[is_generated ? "generateName" : "name"];
  const std::size_t longest = kLongestName - (is_generated ? kGeneratedEnding.size() : 0);
  if (!cron_job.old.exists() && name.text().size() > longest) {
    name.reject("may have at most {} characters in a CronJob", longest);
  }

  const Field spec = cron_job.object["spec"];
  check_schedule(spec, cron_job.old["spec"]["schedule"]);
  check_time_zone(spec["timeZone"], cron_job.old["spec"]["timeZone"]);
  check_one_of(spec["concurrencyPolicy"], {"Allow", "Forbid", "Replace"});
  check_not_negative(spec,
                     {"startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"});

  const Field job = spec["jobTemplate"]["spec"];
  check_job_spec(job, cron_job, false);
  forbid(job["selector"], "in a CronJob");
  if (job["manualSelector"].is_true()) forbid(job["manualSelector"], "in a CronJob");
}

}  // namespace kfast::rules::workload
