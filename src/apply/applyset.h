#pragma once

#include "apply/prune.h"

namespace kfast {

/// A set of objects that a parent object keeps track of, in the same form as kubectl's.
class ApplySet {
 public:
  /// Reads and checks the parent, and labels the manifests as members.
  static Task<Result<ApplySet>> open(Session& session, const ApplyJob& job);

  /// Records the kinds and namespaces of old and new members together. Must come before any member is
  /// written, so that a run that dies leaves nothing that a later one cannot find.
  Task<Result<>> announce() { return write_parent(old_and_new_); }

  /// Records only those of the input, once the rest is pruned.
  Task<Result<>> settle() { return write_parent(new_); }

  [[nodiscard]] Result<PruneScope> prune_scope() const;

 private:
  struct Contents {
    std::set<std::string> kinds;  // As `Kind.group`.
    std::set<std::string> namespaces;
  };

  ApplySet(Session& session, const ApplyJob& job) : session_(&session), job_(&job) {}
  Result<> name_parent();
  Result<> adopt(Value parent);
  Result<> label_members();
  Task<Result<>> write_parent(const Contents& contents);
  [[nodiscard]] Collection parent_collection() const { return {parent_resource_, parent_namespace_}; }

  Session* session_;
  const ApplyJob* job_;
  const Resource* parent_resource_ = nullptr;
  std::string parent_namespace_;
  std::string parent_name_;
  std::string parent_uid_;
  std::string id_;
  Contents new_;
  Contents old_and_new_;
};

}  // namespace kfast
