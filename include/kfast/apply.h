#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "kfast/connection.h"
#include "kfast/finding.h"
#include "kfast/input.h"

namespace kfast {

enum class DryRun : std::uint8_t { none, client, server };

/// What an unknown field leads to. In a client dry run it goes for every finding.
enum class Validation : std::uint8_t { strict, warn, ignore };

/// How objects are deleted: by prune, by `force`, and by `kfast delete`.
struct Deletion {
  enum class Cascade : std::uint8_t { background, foreground, orphan };

  Cascade cascade = Cascade::background;
  int grace_period = -1;  ///< In seconds; negative means the object's own.
};

/// The fields mean what the flags of `kfast apply` with the same names mean.
struct ApplyOptions {
  Input input;
  Connection connection;
  DryRun dry_run = DryRun::none;
  Validation validation = Validation::strict;
  std::string field_manager;  ///< Empty means kubectl's own.
  bool overwrite = true;
  bool force = false;
  bool in_order = false;
  bool check_first = false;
  bool warnings_as_errors = false;

  bool server_side = false;
  bool force_conflicts = false;
  std::string subresource;

  bool prune = false;
  bool all = false;
  std::vector<std::string> prune_allowlist;
  std::string applyset;
  Deletion deletion;

  bool wait_ready = false;
  /// For each wait. Zero means five minutes for readiness, and no limit for a deletion.
  std::chrono::milliseconds timeout{0};

  /// Fill in Outcome::object.
  bool keep_objects = false;
  /// Under `server_side`, read each object first, so that no outcome is just `applied`.
  bool exact_outcomes = false;
  /// Ends the run early: no new write is sent, and the answers in flight are collected.
  std::stop_token stop;

  bool allow_data_loss = false;
  std::vector<std::string> ready_rules;
  bool no_fail_fast = false;

  std::vector<std::string> feature_gates;
  std::vector<std::string> ignore_rules;
  bool will_run = false;

  std::string applyset_namespace;
  bool skip_unchanged = false;
};

/// What became of one object, or in a dry run what would.
struct Outcome {
  enum class Action : std::uint8_t {
    created,
    configured,
    unchanged,
    applied,  ///< Server-side, to an object that existed; whether it changed was not looked up.
    pruned,
    deleted,
    failed,
  };

  Action action = Action::failed;
  Location location;  ///< Empty for a pruned object.
  std::string api_version;
  std::string kind;
  std::string namespace_name;
  std::string name;
  std::optional<Finding> error;  ///< The first reason, if it failed.
  std::string object;            ///< As JSON, with `keep_objects`. A Secret has its values.
};

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  std::vector<std::string> awaited;  ///< While waiting: a few of the objects, each with what it lacks.
};

/// How the wait for one object ended.
struct Readiness {
  enum class State : std::uint8_t { ready, not_ready, failed, not_awaited };

  std::size_t outcome_index = 0;  ///< Of the object's outcome among those of the run, from 0.
  State state = State::ready;
  std::string reason;
  std::chrono::milliseconds time_taken{0};  ///< From the start of the wait.
};

/// Any of these may be empty. They are called on the thread that called apply, and must not throw.
struct Observer {
  std::function<void(const Outcome&)> on_outcome;  ///< In input order; pruned objects come last.
  std::function<void(const Finding&)> on_finding;  ///< Every error, warning and note.
  std::function<void(const Progress&)> on_progress;
  std::function<void(const std::string&)> on_request;  ///< One line for each, with no credentials.
  std::function<void(const Readiness&)>
      on_readiness;  ///< With `wait_ready`, for each object, after the wait.
};

struct RunSummary {
  /// False if anything failed; the findings say what.
  bool succeeded = false;
  /// The counters of `--stats`, by name.
  std::map<std::string, std::size_t> counters;
};

/// Does what `kfast apply` does. The caller should ignore SIGPIPE.
RunSummary apply(const ApplyOptions& options, const Observer& observer);

}  // namespace kfast
