#pragma once

#include <forward_list>
#include <memory>
#include <vector>

#include "manifest/object.h"
#include "manifest/secrets.h"
#include "manifest/selector.h"
#include "manifest/splitter.h"

namespace kfast {

/// The objects of one chunk, with all the memory they refer to. Moving it leaves them valid.
struct Batch {
  /// A fault in the input, or a warning: about the object that follows it, unless it hides objects.
  struct Remark {
    /// What kubectl could make of the document, which decides whether it reads on in the file.
    enum class Damage : std::uint8_t { none, not_an_object, syntax };

    std::size_t objects_before = 0;
    Finding finding;
    Damage damage = Damage::none;
    /// A warning that the input may hold more objects than were read.
    bool hides_objects = false;
  };

  std::shared_ptr<const Source> source;
  Arena arena = Arena();
  std::vector<Object> objects;
  std::vector<Remark> remarks;
  /// Those that the selector left out.
  std::vector<Object> unselected;
  std::forward_list<SecretMask> masks;
  std::shared_ptr<const BuiltObjects> built;

  [[nodiscard]] bool is_empty() const { return objects.empty() && unselected.empty() && remarks.empty(); }
};

/// Parses every document, flattens Lists, and keeps the objects that match. Goes on after a fault
/// wherever the next document can be found.
Batch parse_chunk(Chunk chunk, const Selector& selector);

}  // namespace kfast
