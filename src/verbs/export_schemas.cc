#include "verbs/export_schemas.h"

#include <filesystem>

#include "admission/setting_kinds.h"
#include "base/files.h"
#include "run/session.h"
#include "verbs/export_admission.h"

namespace kfast {
namespace {

Task<Result<std::string>> fetch_bundle(Session& session) {
  const std::set<std::string> groups = session.discovery->groups();
  co_await session.discovery->complete(groups);
  const auto warn = [&](const std::string& message) {
    session.outcomes.report(
        {.severity = Severity::warning, .message = message, .rule = id_of(Rule::not_checked)});
  };
  for (const std::string& group : groups) {
    if (const std::string outage = session.discovery->outage_of(group); !outage.empty()) warn(outage);
  }
  std::map<std::string, Task<Result<JsonDocument>>> fetches;
  for (const Resource* resource : session.known.resources.all()) {
    const std::string api_version = resource->api_version();
    if (!fetches.contains(api_version)) fetches.emplace(api_version, session.openapi->fetch(api_version));
  }
  std::vector<JsonDocument> documents;
  for (auto& fetch : fetches) {
    Result<JsonDocument> document = co_await std::move(fetch.second);
    if (document && document->root().exists()) {
      documents.push_back(std::move(*document));
    } else if (!session.is_over()) {
      warn(fmt::format("no schemas for {}: {}", fetch.first,
                       document ? "the server publishes none" : document.error().message));
    }
  }
  if (documents.empty() || session.is_over())
    co_return fail("the server gave no OpenAPI v3 documents; check that you may get /openapi/v3");
  co_return write_bundle(session.known.minor, session.known.resources, documents);
}

Result<> save_bundle(Session& session, const std::string& folder, bool with_admission) {
  if (Result<> opened = session.open(nullptr, {.schemas = true, .version = true}); !opened) return opened;
  const Result<std::string> bundle = session.run(fetch_bundle(session));
  if (!bundle) return pass_on(bundle);
  const std::string settings = with_admission ? session.run(fetch_admission_settings(session)) : "";
  if (session.is_over()) return fail("nothing was saved");
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return fail("cannot create {}: {}", folder, error.message());
  Result<> written = write_file(fmt::format("{}/{}", folder, kBundleFileName), *bundle);
  if (!written || !with_admission) return written;
  return write_file(fmt::format("{}/{}", folder, admission::kSettingsFileName), settings);
}

}  // namespace

RunSummary export_schemas(const Caller& caller, const std::string& folder, bool with_admission) {
  Session session(caller);
  return session.finish(save_bundle(session, folder, with_admission), "exported");
}

}  // namespace kfast
