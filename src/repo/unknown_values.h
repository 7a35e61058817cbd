#pragma once

#include <string>
#include <vector>

#include "manifest/object.h"
#include "repo/placeholders.h"
#include "schema/cache.h"

namespace kfast::repo {

/// A value or key that Flux or SOPS fills in later.
struct Unknown {
  std::string path;      ///< As findings give it.
  std::string_view key;  ///< The last one on that path.
  const Schema* schema = nullptr;
  Placeholders::Filled filled;
  Value stand_in;  ///< Absent for a key.
  /// What is known of it, or the key that it stands under, is wrong whatever is filled in.
  bool is_beyond_repair = false;
};

/// The unknown values of one object, and the object with stand-ins for them.
class UnknownValues {
 public:
  /// `schema` is null for an unknown kind.
  UnknownValues(Arena& arena, Placeholders& placeholders, const Object& object, const KindSchema* schema);

  /// With the stand-ins that `all` has now, and without the block of SOPS.
  [[nodiscard]] Value filled_root(Arena& arena) const;

  /// Whether the finding may be about nothing but a stand-in.
  [[nodiscard]] bool excuses(const Finding& finding) const;

  std::vector<Unknown> all;

 private:
  // A rule in CEL that reads an unknown value.
  struct DoubtfulRule {
    std::string path;
    std::string summary;  // What its findings quote; empty if an expression words them.
  };
  class Finder;

  Value root_;                                    // With the first stand-ins.
  std::vector<std::vector<std::size_t>> routes_;  // For each unknown, the index at each level.
  std::vector<Value> first_stand_ins_;
  std::vector<DoubtfulRule> rules_;
};

/// Whether `path` is the field `outer` or one inside it.
bool is_field_within(std::string_view path, std::string_view outer);

}  // namespace kfast::repo
