// The static effect of a train as each of its axles in turn stands at one place.
#pragma once

#include <cstdint>
#include <vector>

#include "bridge/model/curves.hpp"
#include "bridge/model/train.hpp"

namespace viaduct::bridge {

/// The distances between any two axles that fit on a deck. Coaches repeat, so few of them differ,
/// and an influence line is read once at each. The train must outlive it.
class AxleGaps {
 public:
  AxleGaps(const Train& train, double deck_length);

  /// Calls `take(travelled, effect)` for each axle as it is so far along one of the lines.
  void for_each_axle_at(double distance, const Curves& lines, std::size_t line,
                        const auto& take) const {
    const std::vector<float> values = lines.values_at(line, gaps_, -distance);
    for (std::size_t axle = 0; axle < neighbours_.size(); ++axle) {
      float effect = 0;
      for (const auto [gap, load] : neighbours_[axle]) effect += load * values[gap];
      take(train_->positions[axle] + distance, effect);
    }
  }

 private:
  /// An axle that is some gap ahead of another, or is that one itself.
  struct Neighbour {
    std::uint32_t gap;
    float load;
  };

  const Train* train_;
  std::vector<double> gaps_;  // rising
  std::vector<std::vector<Neighbour>> neighbours_;
};

}  // namespace viaduct::bridge
