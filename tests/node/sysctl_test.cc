#include "node/sysctl.h"

#include <gtest/gtest.h>

#include "base/text.h"

namespace kfast::node {
namespace {

using TextPairs = std::vector<std::pair<std::string_view, std::string_view>>;

TEST(Sysctl, TheFirstSeparatorDecidesHowAKeyIsRead) {
  const TextPairs cases = {{"vm.swappiness", "vm/swappiness"},
                           {"net.ipv4.conf.eth0/2.forwarding", "net/ipv4/conf/eth0.2/forwarding"},
                           {"net/ipv4/conf/eth0.2/forwarding", "net/ipv4/conf/eth0.2/forwarding"},
                           {"/kernel//panic", "kernel/panic"}};
  for (const auto& [key, path] : cases) EXPECT_EQ(sysctl_path(key), path);
}

TEST(Sysctl, DecidesAValueAsSystemdDoes) {
  const TextPairs cases = {{"kernel.panic=1|kernel/panic = 2", "2"},
                           {"-kernel.panic\t=\t1 2", "1 2"},
                           {"kernel.panic=1|kernel.*=2", "1"},
                           {"kernel.*=1|kernel.pani[c]=2", "2"},
                           {"kernel.*=1|kernel.pani?=2|kernel.*=1", "2"},
                           {"kernel.*=1|kernel.pani?=2|kernel.*=3", "3"},
                           {"kernel.*=1|-kernel.panic", "unset"},
                           {"kernel.panic=1|-kernel.panic", "unset"},
                           {"*=1|kernel.panic_on_oops=1|Kernel.Panic=1", "unset"}};
  for (const auto& [lines, value] : cases) {
    Sysctls sysctls;
    for (const std::string_view line : split(lines, '|'))
      sysctls.push_back(parse_sysctl(line, {}).value_or(Sysctl()));
    const Sysctl* deciding = deciding_sysctl(sysctls, "kernel.panic");
    EXPECT_EQ(deciding == nullptr ? "unset" : deciding->value.value_or(""), value) << lines;
  }
}

TEST(Sysctl, ReadsNumbersAsTheKernelDoes) {
  const std::vector<std::pair<std::string, std::optional<std::int64_t>>> cases = {
      {"10", 10},       {"010", 8}, {"0xa", 10},    {"-1", -1},
      {"10 # why", 10}, {"", {}},   {"\"10\"", {}}, {"1,000", {}}};
  for (const auto& [value, number] : cases) EXPECT_EQ((Sysctl{"", value}.number()), number) << value;
}

}  // namespace
}  // namespace kfast::node
