#pragma once

#include <benchmark/benchmark.h>

#include "base/files.h"
#include "manifest/batch.h"
#include "schema/known_kinds.h"

namespace kfast {

/// The shop's manifests and the newest built-in schemas.
struct Sample {
  Sample() { known.use_builtin(kDefaultMinor); }

  std::string text = read_file(KFAST_TESTDATA "/shop/shop.yaml").value();
  Batch batch = parse_chunk({{"shop.yaml", 1, 1}, text}, {});
  const Object& deployment = batch.objects[2];
  KnownKinds known;
};

}  // namespace kfast
