#pragma once

#include "kfast/finding.h"
#include "schema/cache.h"
#include "schema/resource.h"
#include "validate/rules.h"

// The warnings that the server sends with a create or an update, one finding for each. As the rules do,
// they see an object as written, whose types are right.
namespace kfast::rules::warnings {

/// For the objects of one built-in kind.
class KindWarnings {
 public:
  KindWarnings(const Resource& resource, int minor);

  /// `subject.object` is the root of `problems`. A field that has an error there gets no warning.
  void check(const Subject& subject, Problems& problems) const;

 private:
  void (*check_)(const Subject&) = nullptr;
  std::string_view successor_;  ///< Set if the API is deprecated.
};

void check_custom_resource(const Field& object, Value old, const KindSchema& schema);

/// Whether this is a warning that the server would send in its own words.
bool is_sent_by_server(const Finding& finding);

}  // namespace kfast::rules::warnings
