// Pairing the modes of one list with those of another.
#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace viaduct::bridge {

/// For each of the first list, its partner in the second. The nearest pairs go first, each has one
/// partner at most, and none has a `distance(first, second)` of over 1.
std::vector<std::optional<std::size_t>> nearest_pairs(std::size_t firsts, std::size_t seconds,
                                                      const auto& distance) {
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t first = 0; first < firsts; ++first) {
    for (std::size_t second = 0; second < seconds; ++second) {
      if (const double apart = distance(first, second); apart <= 1)
        pairs.emplace_back(apart, first, second);
    }
  }
  std::ranges::sort(pairs);
  std::vector<std::optional<std::size_t>> partners(firsts);
  for (const auto& [apart, first, second] : pairs) {
    if (!partners[first] && std::ranges::count(partners, second) == 0) partners[first] = second;
  }
  return partners;
}

}  // namespace viaduct::bridge
