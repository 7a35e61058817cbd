#include "report/swap_table.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "base/utf8.h"
#include "report/finding_json.h"
#include "value/json_writer.h"

namespace kfast {
namespace {

using SwapCells = std::array<std::string, 6>;

// In the largest binary unit that loses nothing.
std::string exact_size(std::int64_t bytes) {
  constexpr std::array<std::string_view, 5> kUnits = {"", "Ki", "Mi", "Gi", "Ti"};
  std::size_t unit = 0;
  for (; bytes != 0 && bytes % 1024 == 0 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{}{}", bytes, kUnits[unit]);
}

SwapCells swap_cells(const node::SwapRow& row) {
  constexpr std::size_t kLongestName = 120;
  const std::string workload =
      fmt::format("{}{}{}/{}", row.namespace_name, row.namespace_name.empty() ? "" : "/", row.kind, row.name);
  const std::string role = row.role == "regular" ? "" : fmt::format(" ({})", row.role);
  return {printable(shortened(workload, kLongestName)),
          printable(shortened(row.container, kLongestName)) + role,
          row.qos_class,
          exact_size(row.memory_request),
          row.limit.bytes ? std::to_string(*row.limit.bytes) : "unlimited",
          row.limit.reason};
}

Value swap_row_json(Arena& arena, const node::SwapRow& row) {
  return location_json(row.location)
      .add("kind", row.kind)
      .add("namespace", row.namespace_name)
      .add("name", row.name)
      .add("container", row.container)
      .add("role", row.role)
      .add("qosClass", row.qos_class)
      .add("memoryRequestBytes", Value::of_integer(row.memory_request))
      .add("swapLimitBytes", row.limit.bytes ? Value::of_integer(*row.limit.bytes) : Value::null())
      .add("reason", row.limit.reason)
      .build(arena);
}

}  // namespace

std::string swap_table_text(const node::SwapTable& table) {
  std::vector<SwapCells> lines = {{"WORKLOAD", "CONTAINER", "QOS", "REQUEST", "SWAP BYTES", "REASON"}};
  for (const node::SwapRow& row : table.rows) lines.push_back(swap_cells(row));
  std::array<std::size_t, std::tuple_size_v<SwapCells>> widths{};
  for (const SwapCells& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      widths[i] = std::max(widths[i], count_characters(cells[i]));
  }
  std::string text = fmt::format(
      "Swap limits on 1.{} with {} of memory and {} of swap, {}:\n", table.minor,
      exact_size(table.node_memory), exact_size(table.node_swap),
      table.kubelets.empty() ? "assuming LimitedSwap" : "for " + printable(join(table.kubelets, ", ")));
  for (const SwapCells& cells : lines) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      text.append(cells[i]).append(widths[i] - count_characters(cells[i]) + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string swap_tables_json(std::span<const node::SwapTable> tables) {
  Arena arena;
  std::vector<Value> list;
  for (const node::SwapTable& table : tables) {
    std::vector<Value> kubelets(table.kubelets.size());
    std::ranges::transform(table.kubelets, kubelets.begin(), Value::of_string);
    std::vector<Value> rows(table.rows.size());
    std::ranges::transform(table.rows, rows.begin(),
                           [&](const node::SwapRow& row) { return swap_row_json(arena, row); });
    list.push_back(MapBuilder()
                       .add("kubelets", Value::of_list(arena, kubelets))
                       .add("kubernetesVersion", arena.copy(fmt::format("1.{}", table.minor)))
                       .add("nodeMemoryBytes", Value::of_integer(table.node_memory))
                       .add("nodeSwapBytes", Value::of_integer(table.node_swap))
                       .add("containers", Value::of_list(arena, rows))
                       .build(arena));
  }
  return to_json(Value::of_list(arena, list));
}

}  // namespace kfast
