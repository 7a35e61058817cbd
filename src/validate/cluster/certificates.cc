#include <algorithm>

#include "base/text.h"
#include "validate/cluster/kinds.h"
#include "validate/comparisons.h"

namespace kfast::rules::cluster {
namespace {

void check_bundle_name(const Field& name, std::string_view signer) {
  std::string prefix = signer.empty() ? "" : std::string(signer) + ":";
  std::ranges::replace(prefix, '/', ':');
  if (!name.text().starts_with(prefix)) return name.reject("must start with {}, after its signer", prefix);
  check_text(name, name.text().substr(prefix.size()), kDnsSubdomain);
}

}  // namespace

void check_signing_request(const Subject& request) {
  // An update cannot reach the spec.
  if (request.old.exists()) return;
  const Field spec = request.object["spec"];
  require(spec["request"]);
  require_text(spec["signerName"], kSignerName);
  require(spec["usages"]);
  check_unique(spec["usages"]);
  check_at_least(spec["expirationSeconds"], 600);
}

void check_trust_bundle(const Subject& bundle) {
  const Field spec = bundle.object["spec"];
  const Field name = bundle.object["metadata"]["name"];
  if (check_text(spec["signerName"], kSignerName) && !name.is_empty())
    check_bundle_name(name, spec["signerName"].text());
  const Field anchors = spec["trustBundle"];
  if (check_most_bytes(anchors, 1 << 20) && !contains(anchors.text(), "-----BEGIN CERTIFICATE-----"))
    anchors.reject("must hold at least one certificate in PEM");
}

void check_trust_bundle_update(const Subject& bundle) {
  check_unchanged(bundle.object["spec"]["signerName"], bundle.old["spec"]["signerName"]);
}

}  // namespace kfast::rules::cluster
