#pragma once

#include <memory>
#include <vector>

#include "manifest/object.h"
#include "manifest/selector.h"
#include "manifest/splitter.h"

namespace kfast {

/// The objects of one chunk, with all the memory they refer to. Moving it leaves them valid.
struct Batch {
  /// A fault in the input, or a warning about the object that follows it.
  struct Remark {
    /// What kubectl could make of the document, which decides whether it reads on in the file.
    enum class Damage : std::uint8_t { none, not_an_object, syntax };

    std::size_t objects_before = 0;
    Finding finding;
    Damage damage = Damage::none;
  };

  std::unique_ptr<const Source> source;
  Arena arena = Arena();
  std::vector<Object> objects;
  std::vector<Remark> remarks;
};

/// Parses every document, flattens Lists, and keeps the objects that match. Goes on after a fault
/// wherever the next document can be found.
Batch parse_chunk(Chunk chunk, const Selector& selector);

}  // namespace kfast
