// The static effect of a train as each of its axles in turn stands at one place.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bridge/model/curves.hpp"
#include "bridge/model/train.hpp"

namespace viaduct::bridge {

/// The distances between any two axles that fit on a deck. Coaches repeat, so few of them differ,
/// and an influence line is read once at each.
class AxleGaps {
 public:
  AxleGaps(const Train& train, double deck_length);

  /// A distance along one of some lines.
  struct Place {
    std::uint32_t line;
    double distance;
  };
  static constexpr std::size_t abreast = 16;

  /// A row of `abreast` values for each axle: the train's effect on each line as that axle stands
  /// at the line's place. There are no more places than that.
  [[nodiscard]] std::vector<float> effects_at(std::span<const Place> places,
                                              const Curves& lines) const;

 private:
  /// An axle that is some gap ahead of another, or is that one itself.
  struct Neighbour {
    std::uint32_t gap;
    float load;
  };

  std::vector<double> gaps_;  // rising
  std::vector<Neighbour> neighbours_;
  std::vector<std::size_t> ends_;  // of each axle's neighbours
};

}  // namespace viaduct::bridge
