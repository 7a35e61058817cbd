#pragma once

#include <optional>

#include "cluster/discovery.h"
#include "cluster/openapi.h"
#include "manifest/reader.h"
#include "run/caller.h"
#include "run/outcomes.h"
#include "run/retrier.h"
#include "run/schema_loader.h"
#include "run/write_log.h"
#include "run/write_windows.h"
#include "schema/known_kinds.h"
#include "validate/release.h"

namespace kfast {

/// For a wait that must end even if the user gives no `--timeout`.
inline std::chrono::milliseconds timeout_or_usual(std::chrono::milliseconds timeout) {
  return timeout.count() > 0 ? timeout : std::chrono::minutes(5);
}

/// What every verb starts from: the input, read once; the cluster, reached once; and an event loop.
class Session {
 public:
  struct Needs {
    /// With no cluster configured, use the built-in schemas rather than fail.
    bool may_be_offline = false;
    bool schemas = false;
    bool version = false;
    AfterFault after_fault = AfterFault::stop_at_syntax_error;
    StatedGates gates;
  };

  explicit Session(Caller caller);

  /// Connects and discovers while the input, if there is one, is being read.
  Result<> open(const Input* input, const Needs& needs);

  /// In place of `open`, for a run with no cluster.
  void take_input(Manifests input);
  /// From now on `-n` only places the objects that name no namespace.
  void allow_other_namespaces() { allows_other_namespaces_ = true; }
  /// The same, and hooks are told from members.
  void take_input_for_set() { allows_other_namespaces_ = knows_hooks_ = true; }

  /// Adds the kinds that the input's CRDs define to the known ones.
  void learn_crds();

  /// Makes a target of each object in the input. One that has no address fails here, alone, unless its kind
  /// is unknown and `settles_unknown_kind` gives it another outcome.
  void resolve(const std::function<bool(const Target&)>& settles_unknown_kind = {});
  /// For an object that stands in no file.
  const Target& add_target(const Collection& collection, std::string_view name);
  /// For another write of the same object, with an outcome of its own.
  const Target& add_turn(const Target& target, Value manifest);

  /// One try, through the window of the target's resource. Warnings go to its outcome.
  Task<Response> write(const Target& target, Request request, Tries& tries);
  Task<Response> write(const Target& target, Request request);
  /// The same for a request of kfast's own, such as a dry run, whose warnings concern nobody.
  Task<Response> probe(const Target& target, Request request);
  /// A repeatable request outside the executor, under the retry policy.
  Task<Answer<JsonDocument>> write_until_final(const Target& target, Request request);
  /// As in cluster/rest.h, under the retry policy.
  Task<Answer<JsonDocument>> get(Collection collection, std::string_view name, Situation situation = {});
  Task<Answer<std::string>> list(const Listing& listing, Situation situation);

  /// Runs the event loop until the task has ended.
  template <class T>
  T run(Task<T> task) {
    for (scheduler.run_ready(); !task.await_ready(); scheduler.run_ready()) client->wait_for_events();
    return task.await_resume();
  }

  /// Closes the outcomes. `result` is the verb's own; `participle` is "applied" or "deleted".
  RunSummary finish(const Result<>& result, std::string_view participle);

  [[nodiscard]] bool is_over() const { return client && client->failure(); }
  [[nodiscard]] std::size_t concurrency() const { return client ? client->concurrency() : 1; }
  /// The one that all objects must agree with, or empty.
  [[nodiscard]] std::string_view demanded_namespace() const {
    return allows_other_namespaces_ ? std::string_view() : caller_.connection.namespace_name;
  }
  [[nodiscard]] std::string_view default_namespace() const;
  [[nodiscard]] const Observer& observer() const { return caller_.observer; }
  /// A timeout of zero means none.
  [[nodiscard]] Clock::time_point deadline_after(std::chrono::milliseconds timeout) const {
    return timeout.count() > 0 ? scheduler.now() + timeout : Clock::time_point::max();
  }

  Scheduler scheduler;
  Counters counters;
  Manifests manifests;
  Arena arena = Arena();  ///< For the edits that the run makes to manifests.
  KnownKinds known;
  Release release;  ///< Known only if `Needs::version`.
  std::deque<Target> targets;
  Outcomes outcomes;
  WriteLog log;
  /// These four are empty when offline.
  std::optional<Client> client;
  std::optional<Discovery> discovery;
  std::optional<OpenApi> openapi;
  std::optional<Retrier> retrier;
  SchemaLoader schemas;

 private:
  Result<> connect(bool stdin_is_free, const Needs& needs);
  Task<Result<>> explore(const Needs& needs);

  Caller caller_;
  bool allows_other_namespaces_ = false;
  bool knows_hooks_ = false;
  std::optional<WriteWindows> windows_;
};

}  // namespace kfast
