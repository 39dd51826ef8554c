// The static effect of a train as each of its axles in turn stands at one place.
#include "bridge/solvers/axle_gaps.hpp"

#include <algorithm>

#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {

AxleGaps::AxleGaps(const Train& train, double deck_length) : train_(&train) {
  constexpr double rounding = position_tolerance / 1000;
  const auto for_neighbours = [&](double position, const auto& take) {
    for_axles_on(2 * deck_length, train, position + deck_length,
                 [&](double x, double load) { take(x - deck_length, load); });
  };
  for (const double position : train.positions)
    for_neighbours(position, [&](double gap, double /*load*/) { gaps_.push_back(gap); });
  std::ranges::sort(gaps_);
  const auto as_one = [](double gap, double next) { return next - gap < rounding; };
  gaps_.erase(std::ranges::unique(gaps_, as_one).begin(), gaps_.end());
  for (const double position : train.positions) {
    std::vector<Neighbour>& own = neighbours_.emplace_back();
    for_neighbours(position, [&](double gap, double load) {
      own.push_back(
          {static_cast<std::uint32_t>(std::ranges::upper_bound(gaps_, gap) - gaps_.begin() - 1),
           static_cast<float>(load)});
    });
  }
}

}  // namespace viaduct::bridge
