// What solving a deck's matrices gives.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/numerics.hpp"

namespace viaduct::bridge {

/// The natural frequencies and mode shapes of a deck's matrices.
struct Eigenmodes {
  std::vector<double> frequencies;  ///< circular, rising
  std::vector<double> vectors;      ///< of unit modal mass, end to end

  [[nodiscard]] std::size_t count() const { return frequencies.size(); }
  [[nodiscard]] std::span<const double> vector(std::size_t mode) const {
    const std::size_t size = vectors.size() / count();
    return std::span(vectors).subspan(mode * size, size);
  }
  void keep(std::size_t lowest) {
    vectors.resize(vectors.size() / count() * lowest);
    frequencies.resize(lowest);
  }
  /// Their numbers rise.
  void leave_out(std::span<const int> modes) {
    const std::ptrdiff_t size = std::ssize(vector(0));
    for (int gone = 0; const int mode : modes) {
      const std::ptrdiff_t place = mode - gone++;
      vectors.erase(vectors.begin() + place * size, vectors.begin() + (place + 1) * size);
      frequencies.erase(frequencies.begin() + place);
    }
  }
};

/// Modes are sought in rounds that double, until the code's cut-off is passed. This is the next.
constexpr int next_mode_count(int count) { return count == 0 ? 8 : 2 * count; }

}  // namespace viaduct::bridge
