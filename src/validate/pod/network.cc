#include "base/pieces.h"
#include "base/text.h"
#include "validate/addresses.h"
#include "validate/comparisons.h"
#include "validate/pod/parts.h"
#include "validate/pod/pod.h"

namespace kfast::rules::pod {
namespace {

std::optional<Identity> port_name(Value port) {
  const std::string_view name = port["name"].text();
  return name.empty() ? std::nullopt : std::optional(Identity{{name}});
}

bool is_relaxed_search_domain(std::string_view text) {
  constexpr std::size_t kLongestName = 253;
  if (text == ".") return true;
  if (text.ends_with('.')) text.remove_suffix(1);
  for (std::string_view label : Pieces(text, '.')) {
    if (label.starts_with('_')) label.remove_prefix(1);
    if (!is_lower_case_word(label)) return false;
  }
  return text.size() <= kLongestName;
}

void check_searches(const Field& searches, const Pod& pod) {
  constexpr std::size_t kLongestLine = 2048;
  const TextRule rule{pod.has("RelaxedDNSSearchValidation") ? is_relaxed_search_domain : is_search_domain,
                      "a domain name in lower case"};
  std::size_t length = 0;
  for (const Field domain : searches.items()) {
    require_text(domain, rule);
    length += domain.text().size() + 1;
  }
  check_most_items(searches, 32);
  if (length > kLongestLine + 1) searches.reject("take more than {} characters on one line", kLongestLine);
}

}  // namespace

bool is_search_domain(std::string_view text) {
  if (text.ends_with('.')) text.remove_suffix(1);
  return is_dns_subdomain(text);
}

void check_ports(const Field& ports, const Container& container) {
  const bool is_on_host = !container.is_init && container.pod.spec["hostNetwork"].is_true();
  for (const Field port : ports.items()) {
    const Field number = port["containerPort"];
    const Field host_port = port["hostPort"];
    if (require(number)) check_port_number(number);
    check_text(port["name"], kPortName);
    check_one_of(port["protocol"], {"TCP", "UDP", "SCTP"});
    if (host_port.integer() != 0 && check_port_number(host_port) && is_on_host &&
        host_port.integer() != number.integer()) {
      host_port.reject("must equal containerPort when hostNetwork is true");
    }
  }
  check_unique(ports, "name", port_name);
}

void check_host_ports(const Field& containers, const Pod& pod, bool run_together) {
  const bool takes_every_port = pod.is_pod && pod.spec["hostNetwork"].is_true();
  std::optional<SeenIdentities> taken;
  for (const Field container : containers.items()) {
    if (!run_together) taken.reset();
    for (const Field port : container["ports"].items()) {
      std::int64_t number = port["hostPort"].integer();
      if (number == 0 && takes_every_port) number = port["containerPort"].integer();
      if (number == 0) continue;
      if (!taken) taken.emplace();
      if (!taken->is_new({{port["protocol"].text_or("TCP"), port["hostIP"].text()}, number})) {
        port.reject("asks for port {} of the host a second time", number);
      }
    }
  }
}

void check_dns_config(const Field& config, const Pod& pod) {
  check_most_items(config["nameservers"], 3);
  for (const Field server : config["nameservers"].items()) check_ip(server, server.text(), pod.owner);
  check_searches(config["searches"], pod);
  for (const Field option : config["options"].items()) require(option["name"]);
}

void check_host_aliases(const Field& aliases, const Pod& pod) {
  for (const Field alias : aliases.items()) {
    if (require(alias["ip"])) check_ip(alias["ip"], alias["ip"].text(), pod.owner);
    for (const Field name : alias["hostnames"].items()) require_text(name, kDnsSubdomain);
  }
}

}  // namespace kfast::rules::pod
