#include "run/session.h"

#include <algorithm>
#include <future>

#include "cluster/download.h"
#include "kustomize/input.h"
#include "plan/resolve.h"

namespace kfast {

Session::Session(Caller caller)
    : scheduler(caller.clock),
      outcomes(caller.observer, caller.warnings_as_errors),
      schemas(scheduler, known, openapi, counters, outcomes),
      caller_(std::move(caller)) {}

Result<> Session::open(const Input* input, const Needs& needs) {
  if (caller_.connection.concurrency < 1) return fail("--concurrency must be at least 1");
  const Result<Selector> selector = Selector::parse(input == nullptr ? "" : input->selector);
  if (!selector) return pass_on(selector);
  Result<std::vector<InputFile>> files =
      input == nullptr ? std::vector<InputFile>() : kustomize::expand_input(*input);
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

  take_input(std::move(whole_input));
  if (discovery) {
    std::set<std::string> groups;
    for (const Object& object : manifests.objects) groups.emplace(object.group());
    run(discovery->complete(std::move(groups)));
  }
  return {};
}

void Session::take_input(Manifests input) {
  manifests = std::move(input);
  counters.objects = manifests.objects.size();
  outcomes.add_remarks(manifests.remarks);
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
    known.use_builtin(kDefaultMinor);
    release = Release(kDefaultMinor, needs.gates);
    ++counters.schema_parses;
    outcomes.report(
        {.severity = Severity::note,
         .message = fmt::format(
             "no cluster is configured, so the built-in schemas of Kubernetes 1.{} are used", kDefaultMinor),
         .rule = id_of(Rule::not_checked)});
    return {};
  }
  const auto warn = [this](const std::string& text) { outcomes.add_server_warning(nullptr, text); };
  client.emplace(
      std::move(**settings), caller_.connection, scheduler, counters,
      Client::Hooks{caller_.observer.on_request, warn, caller_.stop, stdin_is_free, caller_.transport});
  retrier.emplace(*client, scheduler, counters);
  windows_.emplace(*client, scheduler);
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
    release = Release(known.minor, needs.gates, Release::Gates::unknown);
  }
  if (indexing) co_await std::move(*indexing);
  co_return co_await std::move(discovering);
}

void Session::learn_crds() { known.add_crds(manifests.objects); }

void Session::resolve(const std::function<bool(const Target&)>& settles_unknown_kind) {
  Resolved resolved = resolve_targets(arena, manifests.objects, known.resources,
                                      {demanded_namespace(), default_namespace()}, knows_hooks_);
  targets = std::move(resolved.targets);
  for (const Target& target : targets) outcomes.expect(target);
  for (auto& [index, finding] : resolved.faults) {
    const Target& target = targets[index];
    if (target.resource == nullptr && discovery) {
      const std::string outage = discovery->outage_of(target.object->group());
      if (!outage.empty())
        finding = target.finding(Severity::error, Rule::server_refusal, outage + "; check its APIService");
      if (outage.empty() && settles_unknown_kind && settles_unknown_kind(target)) continue;
    }
    outcomes.fail(target, std::move(finding));
  }
}

const Target& Session::add_target(const Collection& collection, std::string_view name) {
  const Target& target = targets.emplace_back(Target{.index = targets.size(),
                                                     .resource = collection.resource,
                                                     .namespace_name = arena.copy(collection.namespace_name),
                                                     .name = arena.copy(name)});
  outcomes.expect(target);
  return target;
}

const Target& Session::add_turn(const Target& target, Value manifest) {
  Target& turn = targets.emplace_back(target);
  turn.index = targets.size() - 1;
  turn.first_definition = &targets[target.object_index()];
  turn.manifest = manifest;
  turn.name = manifest["metadata"]["name"].text();
  outcomes.expect(turn);
  return turn;
}

Task<Response> Session::write(const Target& target, Request request, Tries& tries) {
  Response response =
      co_await windows_->send(target, std::move(request), tries, log.written_at(target.crd).has_value());
  if (response.ok() || !response.warnings.empty()) outcomes.drop_foreseen_warnings(target);
  for (const std::string& warning : response.warnings) outcomes.add_server_warning(&target, warning);
  co_return response;
}

Task<Response> Session::write(const Target& target, Request request) {
  Tries tries;
  co_return co_await write(target, std::move(request), tries);
}

Task<Response> Session::probe(const Target& target, Request request) {
  Tries tries;
  co_return co_await windows_->send(target, std::move(request), tries, false);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it must live as long as the coroutine.
Task<Answer<JsonDocument>> Session::write_until_final(const Target& target, Request request) {
  const auto attempt = [&](const History& /*history*/) -> Task<Answer<JsonDocument>> {
    co_return parse_answer(co_await write(target, request));
  };
  const Situation situation{.jitter = target.index};
  co_return co_await retrier->persist<JsonDocument>(Operation::other, attempt, situation);
}

Task<Answer<JsonDocument>> Session::get(Collection collection, std::string_view name, Situation situation) {
  const auto attempt = [&](const History& /*history*/) { return get_object(*client, collection, name); };
  co_return co_await retrier->persist<JsonDocument>(Operation::read, attempt, situation);
}

Task<Answer<std::string>> Session::list(const Listing& listing, Situation situation) {
  const auto attempt = [&](const History& /*history*/) { return list_objects(*client, listing); };
  co_return co_await retrier->persist<std::string>(Operation::read, attempt, situation);
}

std::string_view Session::default_namespace() const {
  const std::string& name = client ? client->settings().default_namespace : caller_.connection.namespace_name;
  return name.empty() ? std::string_view("default") : name;
}

RunSummary Session::finish(const Result<>& result, std::string_view participle) {
  outcomes.close(is_over() ? client->failure()
                 : result  ? std::nullopt
                           : std::optional(result.error()),
                 is_over(), participle);
  return {outcomes.has_succeeded(), counters.by_name()};
}

}  // namespace kfast
