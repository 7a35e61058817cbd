// An update brings a pod's warnings again only if it makes a new generation of the workload.
#include "validate/changes.h"
#include "validate/comparisons.h"
#include "validate/metadata.h"
#include "validate/warnings/common.h"
#include "validate/warnings/kinds.h"
#include "validate/warnings/pod.h"

namespace kfast::rules::warnings {
namespace {

constexpr std::size_t kLongestLabel = 63;
constexpr std::size_t kLongestName = 253;
/// A dash and a hash of the template, which has 10 characters more often than not, and never more.
constexpr std::size_t kHashEnding = 11;

bool is_new_or_changed(const Subject& subject, std::string_view key) {
  return !subject.old.exists() || Changes(subject).has_changed(versions_of(subject), key);
}

// The claims cannot change, but a patch that names them drops their defaults.
bool is_new_or_changed_beside_claims(const Subject& set) {
  if (!set.old.exists()) return true;
  Problems changes(set.object["spec"].value());
  Changes(set).check_members({changes.root(), set.old["spec"], "spec"}, {"volumeClaimTemplates"});
  return changes.has_errors();
}

void check_template(const Field& pod_template, const Subject& owner) {
  check_pod_parts({owner, pod_template["metadata"], pod_template["spec"], false});
}

// Few templates have a warning, and looking for one costs less than comparing two versions.
bool may_warn(const Field& pod_template, const Subject& owner) {
  if (!owner.old.exists()) return true;
  Problems found(pod_template.value());
  check_template(found.root(), owner);
  return !found.all().empty();
}

void check_name_is_label(const Subject& subject) {
  if (subject.old.exists()) return;
  const Field metadata = subject.object["metadata"];
  const bool is_generated = metadata["name"].is_empty();
  const Field name = metadata[is_generated ? "generateName" : "name"];
  const std::string_view text = is_generated ? name.text().substr(0, kKeptOfGenerateName) : name.text();
  if (text.size() <= kLongestLabel && !contains(text, ".")) return;
  warn(name, Rule::nonstandard_name, "is not a DNS label, although it goes into the host names of Pods",
       "use at most 63 characters, and no dots");
}

// `what` is made of the name and an ending, and can have at most `limit` characters.
void check_name_leaves_room(const Subject& subject, std::size_t ending, std::size_t limit,
                            std::string_view what) {
  const Field metadata = subject.object["metadata"];
  const bool is_generated = metadata["name"].is_empty();
  const Field name = metadata[is_generated ? "generateName" : "name"];
  const std::size_t added = is_generated ? kGeneratedEnding.size() : 0;
  const std::size_t size = name.text().substr(0, is_generated ? kKeptOfGenerateName : SIZE_MAX).size();
  if (size + added + ending <= limit) return;
  name.report(Severity::note, Rule::name_too_long,
              fmt::format("is accepted, but Pods may never be made: {} adds up to {} characters to the name, "
                          "and can have only {}",
                          what, ending, limit),
              fmt::format("shorten it to {} characters", limit - ending - added));
}

void check_job_spec(const Field& spec, const Subject& owner) {
  if (spec["completions"].integer() > 100'000 && spec["parallelism"].integer() > 10'000 &&
      spec["completionMode"].text() == "Indexed") {
    warn(spec, Rule::doubtful_value,
         "has over 100000 completions and a parallelism over 10000, so if many indexes fail, its status "
         "may be unable to list those that are complete");
  }
  check_template(spec["template"], owner);
}

}  // namespace

void check_pod(const Subject& pod) {
  if (pod.old.exists()) return;
  check_name_is_label(pod);
  check_pod_parts({pod, pod.object["metadata"], pod.object["spec"], true});
}

void check_pod_template(const Subject& holder) {
  if (is_new_or_changed(holder, "template")) check_template(holder.object["template"], holder);
}

void check_replica_set(const Subject& set) {
  check_name_is_label(set);
  if (is_new_or_changed(set, "spec")) check_template(set.object["spec"]["template"], set);
}

void check_deployment(const Subject& deployment) {
  check_name_is_label(deployment);
  if (!may_warn(deployment.object["spec"]["template"], deployment)) return;
  // Its annotations are copied to its ReplicaSets, so they too make a generation.
  if (is_new_or_changed(deployment, "spec") ||
      !is_equivalent(deployment.object["metadata"]["annotations"].value(),
                     deployment.old["metadata"]["annotations"])) {
    check_template(deployment.object["spec"]["template"], deployment);
  }
}

void check_daemon_set(const Subject& set) {
  check_name_leaves_room(set, kHashEnding, kLongestName, "the name of each revision");
  const Field pod_template = set.object["spec"]["template"];
  if (!set.old.exists() || Changes(set).has_changed(versions_of(set)["spec"], "template"))
    check_template(pod_template, set);
}

void check_stateful_set(const Subject& set) {
  // That leaves room for any ordinal in a host name as well.
  check_name_leaves_room(set, kHashEnding, kLongestLabel, "their label controller-revision-hash");
  const Field spec = set.object["spec"];
  if (may_warn(spec["template"], set) && is_new_or_changed_beside_claims(set))
    check_template(spec["template"], set);
  for (const Field claim : spec["volumeClaimTemplates"].items()) check_claim_spec(claim["spec"]);
  if (spec["revisionHistoryLimit"].integer() < 0 && sends(set, Since::negative_history_limit))
    warn(spec["revisionHistoryLimit"], Rule::doubtful_value, "is negative, so no revision is ever removed");
}

void check_job(const Subject& job) {
  check_name_is_label(job);
  if (is_new_or_changed(job, "spec")) check_job_spec(job.object["spec"], job);
}

void check_cron_job(const Subject& cron_job) {
  // A Job's name ends with a dash and its time, in minutes since 1970.
  constexpr std::size_t kTimeEnding = 9;
  check_name_is_label(cron_job);
  const Field spec = cron_job.object["spec"];
  const Field job_spec = spec["jobTemplate"]["spec"];
  if (job_spec["completionMode"].text() == "Indexed" && job_spec["completions"].integer() > 0) {
    const std::size_t index_ending = fmt::formatted_size("-{}", job_spec["completions"].integer() - 1);
    check_name_leaves_room(cron_job, kTimeEnding + index_ending, kLongestLabel,
                           "the host name for the last index");
  }
  if (is_new_or_changed(cron_job, "spec")) check_job_spec(job_spec, cron_job);
  if (cron_job.old.exists() && contains(spec["schedule"].text(), "TZ")) {
    warn(spec["schedule"], Rule::deprecated_field, "names a time zone, which a new CronJob may not do here",
         "use timeZone");
  }
}

}  // namespace kfast::rules::warnings
