#include "validate/release.h"

#include <algorithm>

#include "base/spelling.h"
#include "base/text.h"
#include "validate/gates.h"

namespace kfast {
namespace {

static_assert(kGateCount <= GateSet().size());

// Many gates differ by one word, so only a small slip counts as a misspelling.
std::string_view misspelt_gate(std::string_view name) {
  std::vector<std::string_view> names;
  for (const GateEntry& gate : kGates) {
    if (gate.name.size() <= name.size() + 1 && name.size() <= gate.name.size() + 1)
      names.push_back(gate.name);
  }
  return nearest_name(name, names);
}

}  // namespace

Result<StatedGates> StatedGates::parse(std::span<const std::string> settings) {
  StatedGates stated;
  for (const std::string& setting : settings) {
    if (trim(setting).empty()) continue;
    const std::string_view name = trim(cut(setting, '=').first);
    const std::optional<bool> is_on = parse_bool(trim(cut(setting, '=').second));
    if (!is_on) return fail("--feature-gates: {} must be NAME=true or NAME=false", in_quotes(setting));
    // The server takes a component's name before a gate's.
    const std::string_view bare = name.starts_with("kube:") ? name.substr(5) : name;
    if (const auto* gate = std::ranges::find(kGates, bare, &GateEntry::name); gate != std::end(kGates)) {
      stated.named.set(gate - kGates);
      stated.on.set(gate - kGates, *is_on);
    } else if (is_one_of(bare, {"AllAlpha", "AllBeta"})) {
      if (*is_on) return fail("--feature-gates: {}=true is not supported; name each gate", bare);
      stated.covers_the_rest = true;
    } else if (const std::string_view meant = misspelt_gate(bare); !meant.empty()) {
      return fail("--feature-gates: there is no gate {}; did you mean {}?", in_quotes(bare), meant);
    }
  }
  return stated;
}

Release::Release(int minor_version, const StatedGates& stated, Gates others) : minor(minor_version) {
  const bool knows_the_rest = minor <= kNewestMinor && (others == Gates::defaults || stated.covers_the_rest);
  for (std::size_t index = 0; index < kGateCount; ++index) {
    const GateEntry& gate = kGates[index];
    if (minor < gate.since) continue;
    on[index] =
        minor >= gate.locked_since || (stated.named[index] ? stated.on[index] : minor >= gate.on_since);
    switchable[index] = !on[index];
    in_doubt[index] = !on[index] && !stated.named[index] && !knows_the_rest;
  }
}

std::string name_gates(const GateSet& gates) {
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < kGateCount; ++index) {
    if (gates[index]) names.push_back(kGates[index].name);
  }
  return fmt::format("the feature gate{} {}", names.size() == 1 ? "" : "s", join(names, " and "));
}

}  // namespace kfast
