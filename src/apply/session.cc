#include "apply/session.h"

#include <algorithm>
#include <future>

#include "cluster/download.h"

namespace kfast {

Result<> Session::open(const Input* input, const Needs& needs) {
  if (caller_.connection.concurrency < 1) return fail("--concurrency must be at least 1");
  const Result<Selector> selector = Selector::parse(input == nullptr ? "" : input->selector);
  if (!selector) return pass_on(selector);
  Result<std::vector<InputFile>> files = input == nullptr ? std::vector<InputFile>() : expand_paths(*input);
  if (!files) return pass_on(files);
  const bool reads_stdin = std::ranges::count(*files, InputFile::Kind::standard_input, &InputFile::kind) > 0;

  std::stop_source reading;
  const std::stop_callback pass_stop_on(caller_.stop, [&] { reading.request_stop(); });
  ChunkReader chunks(std::move(*files), download, reading.get_token());
  std::future<Manifests> read =
      std::async(std::launch::async, [&] { return read_manifests(chunks, *selector, needs.after_fault); });
  Result<> connected = connect(!reads_stdin, needs);
  if (!connected) reading.request_stop();
  Manifests whole_input = read.get();
  if (caller_.stop.stop_requested()) return fail("interrupted before anything was written");
  if (!connected) return connected;

  manifests = std::move(whole_input);
  counters.objects = manifests.objects.size();
  ledger.add_remarks(manifests.remarks);
  if (discovery) {
    std::set<std::string> groups;
    for (const Object& object : manifests.objects) groups.emplace(object.group());
    run(discovery->complete(std::move(groups)));
  }
  return {};
}

Result<> Session::connect(bool stdin_is_free, const Needs& needs) {
  auto settings = load_settings(caller_.connection, counters, caller_.kuberc);
  if (!settings) return pass_on(settings);
  if (!*settings) {
    if (!needs.may_be_offline) {
      return fail(
          "no cluster is configured; set KUBECONFIG or --kubeconfig, and choose a context. kfast validate "
          "needs no cluster");
    }
    known.use_builtin(kNewestMinor);
    ++counters.schema_parses;
    ledger.report(
        {.severity = Severity::note,
         .message = fmt::format(
             "no cluster is configured, so the built-in schemas of Kubernetes 1.{} are used", kNewestMinor)});
    return {};
  }
  const auto warn = [this](const std::string& text) { ledger.add_server_warning(text); };
  client.emplace(std::move(**settings), caller_.connection, scheduler, counters,
                 Client::Hooks{caller_.observer.on_request, warn, caller_.stop, stdin_is_free});
  discovery.emplace(*client, known.resources);
  openapi.emplace(*client, DiskCache(caller_.connection.cache_dir), counters);
  return run(explore(needs));
}

Task<Result<>> Session::explore(const Needs& needs) {
  Task<Result<>> discovering = discovery->start();
  std::optional<Task<>> indexing;
  if (needs.schemas) indexing.emplace(openapi->load_index());
  if (needs.version) {
    const std::optional<int> minor = co_await get_minor_version(*client);
    // A server that does not tell is taken for one whose rules we do not know.
    known.minor = minor.value_or(kNewestMinor + 1);
  }
  if (indexing) co_await std::move(*indexing);
  co_return co_await std::move(discovering);
}

void Session::learn_crds() {
  for (const Object& object : manifests.objects) {
    if (object.is_crd()) known.add_crd(object.root);
  }
}

std::string Session::default_namespace() const {
  const std::string& name = client ? client->settings().default_namespace : caller_.connection.namespace_name;
  return name.empty() ? "default" : name;
}

RunSummary Session::finish(const Result<>& result, std::string_view deed) {
  ledger.close(is_over() ? client->failure()
               : result  ? std::nullopt
                         : std::optional(result.error()),
               is_over(), deed);
  return {ledger.has_succeeded(), counters.by_name()};
}

}  // namespace kfast
