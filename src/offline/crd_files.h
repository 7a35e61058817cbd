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
  /// A group with no kinds stands for all of its kinds.
  [[nodiscard]] bool has(Value crd) const;
};

/// The files of `--crds`. A few are read at once, as are pipes and URLs. A large collection is searched as
/// text for the kinds that an input has, and only the documents that may define those are parsed.
class CrdFiles {
 public:
  static Result<CrdFiles> open(const std::vector<std::string>& paths);

  [[nodiscard]] bool is_large() const { return is_large_; }

  /// Adds the CRDs that `wanted` and `given` may need, and then those among `given`, which outrank them. For
  /// a kind that no file has it loads the rest of the group, from which come the hints. No kind is searched
  /// for twice.
  Result<> load(WantedKinds wanted, std::span<const Object> given, KnownKinds& known);

 private:
  Result<> load_matching(const WantedKinds& wanted, KnownKinds& known);
  Result<> search(const WantedKinds& wanted);

  std::vector<InputFile> files_;
  bool is_large_ = false;
  std::set<std::pair<std::string, std::string>>
      searched_;  // Groups and kinds; an empty kind for a whole group.
  Arena arena_ = Arena();
  std::vector<Value> crds_;
};

}  // namespace kfast
