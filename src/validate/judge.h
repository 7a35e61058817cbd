#pragma once

#include <vector>

#include "kfast/apply.h"
#include "manifest/object.h"
#include "schema/cache.h"
#include "schema/resource.h"
#include "validate/metadata.h"
#include "validate/rules.h"
#include "validate/warnings/server_warnings.h"

namespace kfast {

/// How gravely findings count, as `--validate` has it.
struct Leniency {
  Validation unknown_fields = Validation::strict;
  Validation others = Validation::strict;
};

/// In the order of the file.
std::vector<Finding> as_findings(std::vector<Problem> problems, const Object& manifest,
                                 Leniency leniency = {});

/// Says what the server would refuse in objects of one kind. Safe to share between threads.
class Judge {
 public:
  Judge(const Resource& resource, const KindSchema& schema, const Release& release);

  /// `candidate` is what the server would be asked to store: the manifest itself, or on an update
  /// `live` with the manifest's changes. The findings come in the order of the file.
  [[nodiscard]] std::vector<Finding> check(const Object& manifest, Value candidate, Value live = {},
                                           Leniency leniency = {}) const;
  /// The same before they are placed in a file.
  [[nodiscard]] std::vector<Problem> find_problems(Value candidate, Value live = {}) const;
  /// Only what keeps the server from reading the manifest: wrong types, and unknown fields.
  [[nodiscard]] std::vector<Finding> check_decoding(const Object& manifest, Leniency leniency) const;

  [[nodiscard]] const Resource& resource() const { return resource_; }
  [[nodiscard]] const KindSchema& schema() const { return schema_; }

 private:
  void allow_for_cut_integers(Problems& problems, std::string_view api_version, Value live) const;
  void check_builtin(Problems& problems, std::string_view api_version, Value live) const;

  const Resource& resource_;
  const KindSchema& schema_;
  const rules::KindRules* rules_;
  rules::MetadataDemands metadata_demands_;
  rules::warnings::KindWarnings warnings_;
  Release release_;
};

}  // namespace kfast
