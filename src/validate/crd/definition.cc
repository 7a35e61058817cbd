#include "base/encoding.h"
#include "base/text.h"
#include "cel/url.h"
#include "validate/cluster/common.h"
#include "validate/comparisons.h"
#include "validate/crd/kinds.h"

namespace kfast::rules::crd {
namespace {

constexpr std::string_view kApprovalKey = "api-approved.kubernetes.io";

constexpr TextRule kGroupName{
    [](std::string_view text) { return is_dns_subdomain(text) && contains(text, "."); },
    "a lower-case DNS name with a dot in it, such as example.com"};

void check_names(const Field& names) {
  require_text(names["plural"], kDns1035Label);
  check_text(names["singular"], kDns1035Label);
  for (const std::string_view key : {"shortNames", "categories"}) {
    for (const Field name : names[key].items()) require_text(name, kDns1035Label);
  }
  if (!require_text(names["kind"], kKindName)) return;
  const std::string_view kind = names["kind"].text();
  const Field list_kind = names["listKind"];
  check_text(list_kind, kKindName);
  if (list_kind.text() == kind) list_kind.reject("must differ from kind");
  if (list_kind.is_empty() && !is_kind_name(std::string(kind) + "List")) {
    list_kind.reject(Rule::required_field, "is required, since the kind is too long to have List added");
  }
}

void check_object_name(const Subject& crd) {
  const Field spec = crd.object["spec"];
  if (crd.old.exists() || spec["group"].is_empty() || spec["names"]["plural"].is_empty()) return;
  const std::string wanted = fmt::format("{}.{}", spec["names"]["plural"].text(), spec["group"].text());
  for (const std::string_view key : {"name", "generateName"}) {
    const Field name = crd.object["metadata"][key];
    if (name.text() != wanted && (key == "name" || !name.is_empty())) {
      name.reject("must be the plural and the group: {}", shortened(wanted, 320));
    }
  }
}

void check_conversion(const Field& conversion, Value old) {
  const Field strategy = conversion["strategy"];
  if (!conversion.is_set() || !require(strategy) || !check_one_of(strategy, {"None", "Webhook"})) return;
  const Field config = conversion["webhook"]["clientConfig"];
  const Field versions = conversion["webhook"]["conversionReviewVersions"];
  if (strategy.text() == "None") {
    forbid(config, "with the strategy None");
    if (!versions.is_empty()) forbid(versions, "with the strategy None");
    return;
  }
  if (!require(conversion["webhook"])) return;
  if (require(config)) cluster::check_client_config(config);
  if (versions.is_empty() || versions.value() != old["webhook"]["conversionReviewVersions"])
    cluster::check_review_versions(versions);
}

enum class Approval : std::uint8_t { missing, malformed, given };

Approval approval_of(Value crd) {
  const std::string_view text = crd["metadata"]["annotations"][kApprovalKey].text();
  if (text.empty()) return Approval::missing;
  const std::optional<cel::Url> url = cel::Url::parse_request(text);
  const bool is_link = (url && !url->scheme.empty() && !url->host.empty()) || cel::has_doubtful_host(text);
  return is_link || text.starts_with("unapproved") ? Approval::given : Approval::malformed;
}

void check_approval(const Subject& crd) {
  const std::string group = "." + std::string(crd.object["spec"]["group"].text());
  if (!group.ends_with(".k8s.io") && !group.ends_with(".kubernetes.io")) return;
  const Approval approval = approval_of(crd.object.value());
  if (approval == Approval::given || (crd.old.exists() && approval == approval_of(crd.old))) return;
  const Field annotations = crd.object["metadata"]["annotations"];
  if (approval == Approval::missing) {
    annotations.reject("needs {}, since the group belongs to the Kubernetes project", kApprovalKey);
  } else {
    annotations[kApprovalKey].reject("must be the URL of the approval, or start with \"unapproved\"");
  }
}

bool is_established(Value crd) {
  return std::ranges::any_of(crd["status"]["conditions"].items(), [](Value condition) {
    return condition["type"].text() == "Established" && condition["status"].text() == "True";
  });
}

bool is_empty_or_has_certificate(Value bundle) {
  const std::string bytes = decode_base64(bundle.text()).value_or("");
  return bytes.empty() || contains(bytes, "-----BEGIN CERTIFICATE-----");
}

// A placeholder passes on a create, and for as long as nothing has replaced it.
void check_bundle_update(const Subject& crd) {
  const Field bundle = crd.object["spec"]["conversion"]["webhook"]["clientConfig"]["caBundle"];
  const Value old = crd.old["spec"]["conversion"]["webhook"]["clientConfig"]["caBundle"];
  if (crd.minor >= 31 && is_empty_or_has_certificate(old) && !is_empty_or_has_certificate(bundle.value())) {
    bundle.report(Severity::error, Rule::invalid_value,
                  "must hold certificates in PEM once the CRD is established",
                  "leave it out if a controller fills it in");
  }
}

}  // namespace

std::span<const KindRules> kinds() {
  static constexpr KindRules kKinds[] = {
      {"apiextensions.k8s.io", "CustomResourceDefinition", kDnsSubdomain, check_definition,
       check_definition_update},
  };
  return kKinds;
}

void check_definition(const Subject& crd) {
  const Field spec = crd.object["spec"];
  if (!require(spec)) return;
  check_object_name(crd);
  require_text(spec["group"], kGroupName);
  if (require(spec["scope"])) check_one_of(spec["scope"], {"Cluster", "Namespaced"});
  if (require(spec["names"])) check_names(spec["names"]);
  check_versions(crd);
  check_conversion(spec["conversion"], crd.old["spec"]["conversion"]);
  check_approval(crd);
  if (spec["preserveUnknownFields"].is_true() && !crd.old["spec"]["preserveUnknownFields"].is_true()) {
    spec["preserveUnknownFields"].report(Severity::error, Rule::invalid_value, "cannot be true",
                                         "set x-kubernetes-preserve-unknown-fields in the schema");
  }
}

void check_definition_update(const Subject& crd) {
  const Field spec = crd.object["spec"];
  const Value old = crd.old["spec"];
  check_unchanged(spec["group"], old["group"]);
  check_unchanged(spec["names"]["plural"], old["names"]["plural"]);
  for (const Value stored : crd.old["status"]["storedVersions"].items()) {
    const auto is_it = [&](Value version) { return version["name"] == stored; };
    if (std::ranges::any_of(spec["versions"].value().items(), is_it)) continue;
    spec["versions"].report(Severity::error, Rule::invalid_value,
                            fmt::format("must keep {}, in which objects may be stored", stored.text()),
                            "migrate them, then take the version out of status.storedVersions");
  }
  if (!is_established(crd.old)) return;
  check_unchanged(spec["scope"], old["scope"]);
  check_unchanged(spec["names"]["kind"], old["names"]["kind"]);
  check_bundle_update(crd);
}

}  // namespace kfast::rules::crd
