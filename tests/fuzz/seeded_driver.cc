// Runs a fuzz target on the files of a folder and on seeded mutants of them, with any compiler.
#include <algorithm>
#include <filesystem>
#include <random>
#include <vector>

#include "base/files.h"
#include "fuzz/target.h"

namespace {

void mutate(std::string& input, const std::vector<std::string>& seeds, std::mt19937& random) {
  const auto below = [&](std::size_t limit) { return random() % (limit + 1); };
  const std::string& donor = seeds[below(seeds.size() - 1)];
  const std::string piece = below(3) == 0 ? std::string(1, static_cast<char>(below(255)))
                                          : donor.substr(below(donor.size()), below(below(24)));
  const std::size_t at = below(input.size());
  input.replace(at, below(below(8)), piece);
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a crash fails the test.
  constexpr int kMutants = 20'000;
  kfast::require(count == 2, "the one argument is a folder of inputs");
  std::vector<std::string> seeds;
  for (const auto& entry : std::filesystem::directory_iterator(arguments[1])) {
    seeds.push_back(kfast::read_file(entry.path()).value());
  }
  kfast::require(!seeds.empty(), "the folder holds inputs");
  std::sort(seeds.begin(), seeds.end());
  for (const std::string& seed : seeds) kfast::fuzz(seed);
  std::mt19937 random(1);
  for (int i = 0; i < kMutants; ++i) {
    std::string input = seeds[random() % seeds.size()];
    for (auto edits = random() % 3 + 1; edits > 0; --edits) mutate(input, seeds, random);
    kfast::fuzz(input);
  }
}
