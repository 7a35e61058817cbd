#pragma once

#include <string>
#include <vector>

#include "manifest/selector.h"
#include "offline/criteria.h"
#include "repo/repository.h"

namespace kfast::repo {

struct JudgedSet {
  /// One for each object and each fault of the input. Warnings are still warnings.
  std::vector<Verdict> verdicts;
  /// The kind of each object that was skipped since nothing defines it.
  std::vector<std::string> undefined_kinds;
  /// The files with patches that no kustomization names.
  std::vector<std::string> fragment_files;
};

/// Safe on any number of threads. The options must ask for every verdict, and not count warnings as errors.
JudgedSet judge_set(const ManifestSet& set, const Selector& selector, const Criteria& criteria);

}  // namespace kfast::repo
