#include "validate/cluster/device_type.h"

namespace kfast::rules::cluster {

DeviceType::DeviceType() {
  using cel::Kind;
  const auto sized = [&](Kind kind, std::uint64_t size) {
    return types.keep({.kind = kind, .max_size = size});
  };
  const auto map_of = [&](std::uint64_t key_length, const cel::Type* value) {
    return types.keep(
        {.kind = Kind::map, .element = value, .key = sized(Kind::string, key_length), .max_size = 32});
  };
  const auto by_domain_and_name = [&](const cel::Type* value) { return map_of(63, map_of(32, value)); };
  attribute = sized(Kind::dyn, 64);
  device = types.keep({.kind = Kind::object,
                       .properties = {{"allowMultipleAllocations", sized(Kind::boolean, 1)},
                                      {"attributes", by_domain_and_name(attribute)},
                                      {"capacity", by_domain_and_name(cel::plain(Kind::quantity))},
                                      {"driver", sized(Kind::string, 63)}}});
}

}  // namespace kfast::rules::cluster
