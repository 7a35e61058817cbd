#include "verbs/export_admission.h"

#include "base/text.h"
#include "run/settings_reader.h"
#include "value/edit.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

// A webhook's URL may hold a token, and kfast calls none.
Value without_addresses(Arena& arena, Value configuration) {
  std::vector<Value> webhooks;
  for (const Value webhook : configuration["webhooks"].items())
    webhooks.push_back(with(arena, webhook, "clientConfig", Value()));
  return with(arena, with(arena, configuration, "webhooks", Value::of_list(arena, webhooks)),
              {"metadata", "annotations"}, Value());
}

}  // namespace

Task<std::string> fetch_admission_settings(Session& session) {
  SettingsReader reader(session);
  std::vector<Task<>> reads;
  for (const auto& [kind, role] : admission::setting_kinds()) {
    if (role != admission::Role::keyed && kind.kind != "ServiceAccount") reads.push_back(reader.list(kind));
  }
  co_await all_of(std::move(reads));
  admission::Settings policies;
  add_policies(reader.objects(), policies);
  const SettingsReader::Namespaces any;
  co_await reader.read_parameters(policies, any, false);
  reader.report_gaps(Severity::warning, "the settings of admission are saved only in part");

  // Sorted, and one to a line, so that two exports can be compared.
  std::set<std::string> lines;
  for (Value object : reader.objects()) {
    Arena arena;
    if (admission::role_of(admission::group_kind_of(object), object) == admission::Role::webhook)
      object = without_addresses(arena, object);
    // It counts objects that are not saved, which the input would then count again.
    if (object["kind"].text() == "ResourceQuota") object = with(arena, object, {"status", "used"}, Value());
    lines.insert(to_json(with(arena, object, {"metadata", "resourceVersion"}, Value())));
  }
  co_return fmt::format("{{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[\n{}\n]}}\n",
                        join(lines, ",\n"));
}

}  // namespace kfast
