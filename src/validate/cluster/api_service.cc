#include "base/text.h"
#include "validate/cluster/common.h"
#include "validate/cluster/kinds.h"

namespace kfast::rules::cluster {

void check_api_service(const Subject& service) {
  const Field spec = service.object["spec"];
  const std::string_view group = spec["group"].text();
  const std::string_view version = spec["version"].text();
  if (version != "v1") require(spec["group"]);
  check_text(spec["group"], kDnsSubdomain);
  if (require_text(spec["version"], kDns1035Label)) {
    for (const std::string_view key : {"name", "generateName"}) {
      const Field name = service.object["metadata"][key];
      if (!name.is_empty() &&
          (!contains(name.text(), ".") || cut(name.text(), '.') != std::pair(version, group))) {
        name.reject("must be the version and the group: {}.{}", version, shortened(group, 253));
      }
    }
  }
  if (require(spec["groupPriorityMinimum"])) check_range(spec["groupPriorityMinimum"], 1, 20000);
  if (require(spec["versionPriority"])) check_range(spec["versionPriority"], 1, 1000);

  const Field authority = spec["caBundle"];
  const Field insecure = spec["insecureSkipTLSVerify"];
  if (spec["service"].is_set()) {
    check_service_reference(spec["service"]);
    if (insecure.is_true() && !authority.is_empty()) forbid(insecure, "beside a caBundle");
  } else {
    if (!authority.is_empty()) forbid(authority, "without a service");
    if (insecure.is_true()) forbid(insecure, "without a service");
  }
}

}  // namespace kfast::rules::cluster
