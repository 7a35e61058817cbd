#pragma once

#include <optional>

#include "apply/caller.h"
#include "apply/ledger.h"
#include "cluster/discovery.h"
#include "cluster/openapi.h"
#include "manifest/reader.h"
#include "schema/known_kinds.h"

namespace kfast {

/// What every verb starts from: the input, read once; the cluster, reached once; and an event loop.
class Session {
 public:
  struct Needs {
    /// With no cluster configured, use the built-in schemas rather than fail.
    bool may_be_offline = false;
    bool schemas = false;
    bool version = false;
    AfterFault after_fault = AfterFault::stop_at_syntax_error;
  };

  explicit Session(Caller caller)
      : ledger(caller.observer, caller.warnings_as_errors), caller_(std::move(caller)) {}

  /// Connects and discovers while the input, if there is one, is being read.
  Result<> open(const Input* input, const Needs& needs);

  /// Adds the kinds that the input's CRDs define to the known ones.
  void learn_crds();

  /// Runs the event loop until the task has ended.
  template <class T>
  T run(Task<T> task) {
    for (scheduler.run_ready(); !task.await_ready(); scheduler.run_ready()) client->wait_for_events();
    return task.await_resume();
  }

  /// Closes the ledger. `result` is the verb's own; `deed` is "applied" or "deleted".
  RunSummary finish(const Result<>& result, std::string_view deed);

  [[nodiscard]] bool is_over() const { return client && client->failure(); }
  [[nodiscard]] std::size_t concurrency() const { return client ? client->concurrency() : 1; }
  /// What `-n` gave, or empty.
  [[nodiscard]] const std::string& demanded_namespace() const { return caller_.connection.namespace_name; }
  [[nodiscard]] std::string default_namespace() const;

  Scheduler scheduler;
  Counters counters;
  Manifests manifests;
  Arena arena = Arena();  ///< For the edits that the run makes to manifests.
  KnownKinds known;
  Ledger ledger;
  /// All three are empty when offline.
  std::optional<Client> client;
  std::optional<Discovery> discovery;
  std::optional<OpenApi> openapi;

 private:
  Result<> connect(bool stdin_is_free, const Needs& needs);
  Task<Result<>> explore(const Needs& needs);

  Caller caller_;
};

}  // namespace kfast
