#pragma once

#include <map>
#include <set>
#include <span>

#include "manifest/object.h"
#include "manifest/paths.h"
#include "schema/known_kinds.h"

namespace kfast {

/// The custom kinds that some objects have, or name as the parameters of a policy.
struct WantedKinds {
  using Kinds = std::set<std::string, std::less<>>;
  std::map<std::string, Kinds, std::less<>> by_group;

  void add(std::span<const Object> objects);
};

/// The files of `--crds`. A few are simply read. A large collection is searched as text for the kinds that an
/// input has, and only the documents that may define those are parsed.
class CrdFiles {
 public:
  static Result<CrdFiles> open(const std::vector<std::string>& paths);

  [[nodiscard]] bool is_large() const { return is_large_; }

  Result<> load_all(KnownKinds& known) const;
  /// For a kind that no file has it loads the rest of the group, from which come the hints.
  Result<> load(const WantedKinds& wanted, KnownKinds& known) const;

 private:
  Result<> load_matching(const WantedKinds& wanted, KnownKinds& known) const;

  std::vector<InputFile> files_;
  bool is_large_ = false;
};

}  // namespace kfast
