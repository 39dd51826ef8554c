// Trains as rows of axles.
#include "bridge/model/train.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <map>
#include <numbers>

namespace viaduct::bridge {
namespace {

constexpr double kilo = 1000;

}  // namespace

Train train_of_vehicles(std::string name, std::vector<Vehicle> vehicles, const Properties& mean) {
  Train train{std::move(name), {}, {}, std::move(vehicles)};
  for (const Suspension& suspension : suspensions_of(train.vehicles, mean)) {
    for (int axle = 0; axle < suspension.vehicle.axles(); ++axle) {
      train.positions.push_back(suspension.vehicle.position_of(axle));
      train.loads.push_back(suspension.load_of(axle));
    }
  }
  return train;
}

Train regular_train(std::string name, const RegularTrain& regular) {
  Train train{std::move(name), {}, {}};
  const auto add = [&](double first_axle) {
    train.positions.push_back(first_axle);
    if (regular.wheelbase) train.positions.push_back(first_axle + *regular.wheelbase);
  };
  for (int coach = 0; coach < regular.coaches; ++coach) {
    add(coach * regular.coach_length);
    if (regular.bogie_centres) add(coach * regular.coach_length + *regular.bogie_centres);
  }
  if (!regular.bogie_centres) add(regular.coaches * regular.coach_length);
  train.loads.assign(train.positions.size(), regular.axle_load);
  return train;
}

Train hslm_b(std::string name, int axles, double spacing) {
  Train train = regular_train(std::move(name), {axles - 1, spacing, 170 * kilo, {}, {}});
  train.source = "EN 1991-2, figure 6.13";
  return train;
}

// The chart zigzags, so it is not interpolated. Its figures have one public source.
std::vector<Train> hslm_b_for(double shortest_span, double longest_span) {
  struct Label {
    double span;
    int axles;
    double spacing;
  };
  constexpr std::array<Label, 13> chart{{{1, 10, 3.5},
                                         {1.6, 10, 3},
                                         {2.5, 10, 3},
                                         {2.8, 15, 3},
                                         {3.2, 15, 3},
                                         {3.5, 20, 3},
                                         {3.8, 20, 3.25},
                                         {4.2, 20, 3.25},
                                         {4.5, 15, 3.5},
                                         {4.8, 20, 2.5},
                                         {5.5, 10, 2.5},
                                         {5.8, 15, 3.5},
                                         {6.5, 10, 3.5}}};
  std::vector<Train> trains;
  for (std::size_t i = 0; i < chart.size(); ++i) {
    if ((i > 0 && chart[i - 1].span > longest_span) ||
        (i + 1 < chart.size() && chart[i + 1].span < shortest_span)) {
      continue;
    }
    const auto [span, axles, spacing] = chart[i];
    const std::string name = fmt::format("HSLM-B{}x{:g}", axles, spacing);
    if (std::ranges::count(trains, name, &Train::name) == 0)
      trains.push_back(hslm_b(name, axles, spacing));
  }
  return trains;
}

// Gauss's two points stand for a strip. They are within 0.5 % of it for waves of three times its
// length or more.
std::vector<std::pair<double, double>> AxleSpread::shares() const {
  if (!sleeper_spacing) return {{0, 1}};
  std::vector<std::pair<double, double>> points;
  for (int sleeper = 0; const double share : sleeper_shares) {
    const double x = sleeper++ * *sleeper_spacing;
    points.emplace_back(x, ballast_depth ? share / 2 : share);
    if (ballast_depth)
      points.emplace_back(x + (sleeper_width + *ballast_depth / 2) * std::numbers::inv_sqrt3,
                          share / 2);
  }
  return points;
}

Train AxleSpread::of(const Train& train) const {
  if (!sleeper_spacing || train.rides()) return train;
  std::map<double, double> loads;
  for (const auto& [behind, share] : shares()) {
    for (std::size_t axle = 0; axle < train.loads.size(); ++axle)
      loads[train.positions[axle] + behind] += share * train.loads[axle];
  }
  Train spread{train.name, {}, {}, {}, train.source, train.is_from_memory};
  for (const auto& [position, load] : loads) {
    spread.positions.push_back(position);
    spread.loads.push_back(load);
  }
  return spread;
}

double signature(const Train& train, double wavelength) {
  std::complex<double> sum;
  double most = 0;
  for (std::size_t axle = 0; axle < train.loads.size(); ++axle) {
    sum += std::polar(train.loads[axle], 2 * std::numbers::pi * train.positions[axle] / wavelength);
    most = std::max(most, std::abs(sum));
  }
  return most;
}

}  // namespace viaduct::bridge
