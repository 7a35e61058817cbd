#pragma once

#include <vector>

#include "base/pipeline.h"

namespace kfast {

/// What `work` makes of each item, in their order.
template <class Item, class Work>
auto map_on_all_cores(const std::vector<Item>& items, const Work& work) {
  using Product = decltype(work(items[0]));
  std::vector<Product> products;
  products.reserve(items.size());
  std::size_t taken = 0;
  Pipeline<const Item*, Product>(
      [&] { return taken < items.size() ? std::optional(&items[taken++]) : std::nullopt; },
      [&](const Item* item) { return work(*item); },
      [&](Product product) { products.push_back(std::move(product)); })
      .run();
  return products;
}

}  // namespace kfast
