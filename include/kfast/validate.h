#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "kfast/finding.h"
#include "kfast/input.h"

namespace kfast {

struct ValidateOptions {
  Input input;
  /// Such as "1.32". Empty means that of `schemas`, else 1.36.
  std::string kubernetes_version;
  /// Files and folders with CustomResourceDefinitions, beside those in the input.
  std::vector<std::string> crds;
  /// A folder written by `kfast schemas export`, or one with OpenAPI v3 documents.
  std::string schemas;
  /// Skip objects of unknown kinds, rather than call them invalid, if any cluster could serve them.
  bool ignore_missing_schemas = false;
  /// Kinds to leave unchecked, and kinds to refuse; each `Kind` or `apiVersion/Kind`.
  std::vector<std::string> skip;
  std::vector<std::string> reject;
  /// Regular expressions; files whose path matches one are not read.
  std::vector<std::string> ignore_filename_patterns;
  bool warnings_as_errors = false;
  /// Also give verdicts without findings. Working out their locations takes time.
  bool every_verdict = false;
  /// The server's feature gates that differ from the defaults; each `Name=true` or `Name=false`.
  std::vector<std::string> feature_gates;
  /// Ids of the rules whose findings are left out.
  std::vector<std::string> ignore_rules;
  /// Files and folders with objects that the cluster has already. Admission goes by them; they are not
  /// judged.
  std::vector<std::string> given;
  /// For objects that name none; empty means `default`.
  std::string namespace_name;
  /// What keeps a workload's Pods from starting is an error, and not a note.
  bool will_run = false;
  /// A folder to check as a whole, in place of the input's paths: its kustomizations, and the manifests that
  /// none of them uses.
  std::string repository;
  /// With `repository`, give a note for each file that is no manifest.
  bool lists_other_files = false;
};

/// The judgement of one object, or of a part of the input that could not be read as one. A warning about
/// the input, such as a pipe with no objects, is a verdict too, which the summary counts only if it is
/// invalid.
struct Verdict {
  enum class Status : std::uint8_t { valid, invalid, skipped };

  Status status = Status::valid;
  Location location;
  std::string kind;
  std::string name;
  std::vector<Finding> findings;
  /// As the manifest has it; empty if it has none.
  std::string namespace_name;
};

struct ValidateSummary {
  std::size_t valid = 0;
  std::size_t invalid = 0;
  std::size_t skipped = 0;
  /// Why the run could not start or finish; empty if it did.
  std::string error;
  /// In a repository, the YAML and JSON files that are no manifests.
  std::size_t other_files = 0;
};

/// Says what an API server would refuse, without one. `on_verdict` is called in input order, one call
/// at a time, but from any thread. It must not throw.
ValidateSummary validate(const ValidateOptions& options,
                         const std::function<void(const Verdict&)>& on_verdict);

}  // namespace kfast
