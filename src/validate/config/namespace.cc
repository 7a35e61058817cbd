#include "base/text.h"
#include "validate/config/kinds.h"
#include "validate/metadata.h"

namespace kfast::rules::config {
namespace {

bool is_security_version(std::string_view text) {
  if (!text.starts_with("v1.")) return text == "latest";
  text.remove_prefix(3);
  return !text.empty() && std::ranges::all_of(text, is_digit) && (text[0] != '0' || text.size() == 1);
}

constexpr TextRule kSecurityVersion{is_security_version, "latest, or a version such as v1.34"};

// Judged by Pod Security admission, which is on by default.
void check_security_labels(const Field& labels, Value old_labels) {
  constexpr std::string_view kPrefix = "pod-security.kubernetes.io/";
  for (const auto [key, label] : labels.entries()) {
    if (!key.starts_with(kPrefix) || label.value() == old_labels[key]) continue;
    const std::string_view setting = key.substr(kPrefix.size());
    if (is_one_of(setting, {"enforce", "audit", "warn"})) {
      check_one_of(label, label.text(), {"privileged", "baseline", "restricted"});
    } else if (is_one_of(setting, {"enforce-version", "audit-version", "warn-version"})) {
      check_text(label, label.text(), kSecurityVersion);
    }
  }
}

}  // namespace

void check_namespace(const Subject& subject) {
  check_security_labels(subject.object["metadata"]["labels"], subject.old["metadata"]["labels"]);
  // An update cannot reach these, so there they are not judged.
  if (subject.old.exists()) return;
  for (const Field finalizer : subject.object["spec"]["finalizers"].items()) check_finalizer(finalizer, true);
}

}  // namespace kfast::rules::config
