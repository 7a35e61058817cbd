#include "fuzz/target.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  kfast::fuzz({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
