#include "base/text.h"
#include "validate/comparisons.h"
#include "validate/features.h"
#include "validate/network/common.h"
#include "validate/network/kinds.h"

namespace kfast::rules::network {
namespace {

bool is_ingress_host(std::string_view text) {
  return text.size() <= 253 && is_dns_subdomain(text.starts_with("*.") ? text.substr(2) : text);
}

bool is_controller_name(std::string_view text) { return text.size() <= 250 && is_domain_and_path(text); }

constexpr TextRule kIngressHost{is_ingress_host, "a lower-case DNS name, which may start with '*.'"};
constexpr TextRule kControllerName{
    is_controller_name, "a domain and a path, such as example.com/ingress, in at most 250 characters"};

void check_typed_reference(const Field& reference) {
  check_text_if_set(reference["apiGroup"], kDnsSubdomain);
  require_text(reference["kind"], kPathSegment);
  require_text(reference["name"], kPathSegment);
}

bool names_service_by_digit(Value backend) {
  const std::string_view name = backend["service"]["name"].text();
  return !name.empty() && is_digit(name[0]);
}

bool has_relaxed_service_name(Value spec) {
  for (const Value rule : spec["rules"].items()) {
    for (const Value path : rule["http"]["paths"].items()) {
      if (names_service_by_digit(path["backend"])) return true;
    }
  }
  return names_service_by_digit(spec["defaultBackend"]);
}

void check_backend(const Field& backend, const TextRule& service_name) {
  const Field service = backend["service"];
  if (service.is_set() == backend["resource"].is_set())
    return backend.reject(Rule::required_field, "needs either service or resource");
  if (!service.is_set()) return check_typed_reference(backend["resource"]);
  require_text(service["name"], service_name);
  const Field port = service["port"];
  if (port["name"].is_empty() == (port["number"].integer() == 0))
    return port.reject(Rule::required_field, "needs either name or number");
  check_text(port["name"], kPortName);
  if (port["name"].is_empty()) check_port_number(port["number"]);
}

void check_http_path(const Field& entry, const TextRule& service_name) {
  const Field type = entry["pathType"];
  const Field path = entry["path"];
  check_backend(entry["backend"], service_name);
  if (!require(type) || !check_one_of(type, {"Exact", "Prefix", "ImplementationSpecific"})) return;
  const bool is_literal = type.text() != "ImplementationSpecific";
  if ((is_literal || !path.is_empty()) && !path.text().starts_with('/')) path.reject("must start with '/'");
  if (!is_literal) return;
  for (const std::string_view part : {"//", "/./", "/../", "%2f", "%2F"}) {
    if (contains(path.text(), part))
      path.reject("may not contain '{}' with the pathType {}", part, type.text());
  }
  for (const std::string_view end : {"/.", "/.."}) {
    if (path.text().ends_with(end)) path.reject("may not end in '{}' with the pathType {}", end, type.text());
  }
}

// An object that older servers let pass may keep its flaw through updates.
bool has_bad_secret_name(Value spec) {
  return std::ranges::any_of(spec["tls"].items(), [](Value entry) {
    return !entry["secretName"].text().empty() && !is_dns_subdomain(entry["secretName"].text());
  });
}

}  // namespace

void check_ingress(const Subject& ingress) {
  const Field spec = ingress.object["spec"];
  const bool is_relaxed =
      has(ingress, "RelaxedServiceNameValidation") || has_relaxed_service_name(ingress.old["spec"]);
  const TextRule& service_name = is_relaxed ? kDnsLabel : kDns1035Label;
  if (spec["defaultBackend"].is_set()) {
    check_backend(spec["defaultBackend"], service_name);
  } else if (spec["rules"].is_empty()) {
    spec.reject("needs rules or a defaultBackend");
  }
  for (const Field rule : spec["rules"].items()) {
    const Field host = rule["host"];
    if (check_text(host, kIngressHost) && !host.is_empty() && is_digit(host.text().back()) &&
        parse_lenient_ip(host.text())) {
      host.reject("must be a name, not an IP address");
    }
    if (rule["http"].is_set()) require(rule["http"]["paths"]);
    for (const Field path : rule["http"]["paths"].items()) check_http_path(path, service_name);
  }
  const bool judges_secret_names = !has_bad_secret_name(ingress.old["spec"]);
  for (const Field entry : spec["tls"].items()) {
    for (const Field host : entry["hosts"].items()) check_text(host, host.text(), kIngressHost);
    if (judges_secret_names) check_text(entry["secretName"], kDnsSubdomain);
  }
  const Field class_name = spec["ingressClassName"];
  const Field annotation = ingress.object["metadata"]["annotations"]["kubernetes.io/ingress.class"];
  check_text_if_set(class_name, kDnsSubdomain);
  if (!ingress.old.exists() && class_name.is_set() && annotation.is_set() &&
      annotation.text() != class_name.text()) {
    annotation.reject("must agree with spec.ingressClassName");
  }
}

void check_ingress_class(const Subject& ingress_class) {
  const Field spec = ingress_class.object["spec"];
  require_text(spec["controller"], kControllerName);
  const Field parameters = spec["parameters"];
  if (!parameters.is_set()) return;
  check_typed_reference(parameters);
  if (!check_one_of_if_set(parameters["scope"], {"Cluster", "Namespace"})) return;
  if (parameters["scope"].text() == "Namespace") {
    require_text(parameters["namespace"], kDnsLabel);
  } else {
    forbid(parameters["namespace"], "unless the scope is Namespace");
  }
}

void check_ingress_class_update(const Subject& ingress_class) {
  check_unchanged(ingress_class.object["spec"]["controller"], ingress_class.old["spec"]["controller"]);
}

}  // namespace kfast::rules::network
