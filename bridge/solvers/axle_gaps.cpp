// The static effect of a train as each of its axles in turn stands at one place.
#include "bridge/solvers/axle_gaps.hpp"

#include <algorithm>
#include <cstring>

#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {

AxleGaps::AxleGaps(const Train& train, double deck_length) {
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
  ends_.reserve(train.positions.size());
  for (const double position : train.positions) {
    for_neighbours(position, [&](double gap, double load) {
      neighbours_.push_back(
          {static_cast<std::uint32_t>(std::ranges::upper_bound(gaps_, gap) - gaps_.begin() - 1),
           static_cast<float>(load)});
    });
    ends_.push_back(neighbours_.size());
  }
}

std::vector<float> AxleGaps::effects_at(std::span<const Place> places, const Curves& lines) const {
  std::vector<std::array<float, abreast>> values(gaps_.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (auto row = values.begin();
         const float value : lines.values_at(places[i].line, gaps_, -places[i].distance))
      (*row++)[i] = value;
  }
  std::vector<float> effects(ends_.size() * abreast);
  for (std::size_t axle = 0, next = 0; axle < ends_.size(); ++axle) {
    std::array<Four, abreast / 4> sums{};
    for (; next < ends_[axle]; ++next) {
      const auto [gap, load] = neighbours_[next];
      for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] += load * load_four(&values[gap][4 * i]);
    }
    std::memcpy(&effects[axle * abreast], sums.data(), sizeof(sums));
  }
  return effects;
}

}  // namespace viaduct::bridge
