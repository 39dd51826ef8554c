// The trains that are built in.
#include "bridge/model/train.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <map>
#include <numbers>

#include "base/names.hpp"

namespace viaduct::bridge {
namespace {

constexpr double kilo = 1000;
constexpr std::string_view hslm_family = "HSLM-A";

void add_bogie(Train& train, double first_axle, double wheelbase, double load_kn) {
  train.positions.insert(train.positions.end(), {first_axle, first_axle + wheelbase});
  train.loads.insert(train.loads.end(), 2, load_kn * kilo);
}

/// EN 1991-2, table 6.3 and figure 6.12: a power car and an end coach on each side of N coaches.
Train hslm_a(int number, int coaches, double coach_length, double wheelbase, double load_kn) {
  constexpr double end_bogie = 20.525;
  constexpr double first_coupling = 18.7625;
  const double length = 2 * first_coupling + (coaches + 2) * coach_length;
  Train train{std::string(hslm_family) + std::to_string(number), {}, {}};
  add_bogie(train, 0, 3, load_kn);
  add_bogie(train, 14, 3, load_kn);
  add_bogie(train, end_bogie, wheelbase, load_kn);
  for (int i = 1; i <= coaches + 1; ++i) {
    add_bogie(train, first_coupling + i * coach_length - wheelbase / 2, wheelbase, load_kn);
  }
  add_bogie(train, length - end_bogie - wheelbase, wheelbase, load_kn);
  add_bogie(train, length - 17, 3, load_kn);
  add_bogie(train, length - 3, 3, load_kn);
  return train;
}

/// Two coupled AVE S-100 sets. Figures from CALDINTAV (Technical University of Madrid).
Train ave() {
  constexpr std::array coach_loads{161.9, 169.2, 167.9, 160.5, 167.9, 169.2, 161.9};
  Train train{"AVE", {}, {}};
  for (const double set : {0.0, 200.15}) {
    add_bogie(train, set, 3, 172.1);
    add_bogie(train, set + 14, 3, 170.7);
    add_bogie(train, set + 20.28, 3, 131.6);
    for (int i = 0; const double load : coach_loads) {
      add_bogie(train, set + 38.98 + 18.7 * i++, 3, load);
    }
    add_bogie(train, set + 169.88, 3, 131.6);
    add_bogie(train, set + 176.16, 3, 170.7);
    add_bogie(train, set + 190.16, 3, 172.1);
  }
  return train;
}

/// Eight cars, the middle two lighter. Figures from D. Cantero's TTB-2D.
Train ice3() {
  Train train{"ICE3", {}, {}};
  for (int car = 0; car < 8; ++car) {
    const double load = car == 3 || car == 4 ? 135.868 : 152.055;
    add_bogie(train, 24.775 * car, 2.5, load);
    add_bogie(train, 24.775 * car + 17.375, 2.5, load);
  }
  return train;
}

const std::vector<Train>& catalogue() {
  static const std::vector trains{hslm_a(1, 18, 18, 2.0, 170),
                                  hslm_a(2, 17, 19, 3.5, 200),
                                  hslm_a(3, 16, 20, 2.0, 180),
                                  hslm_a(4, 15, 21, 3.0, 190),
                                  hslm_a(5, 14, 22, 2.0, 170),
                                  hslm_a(6, 13, 23, 2.0, 180),
                                  hslm_a(7, 13, 24, 2.0, 190),
                                  hslm_a(8, 12, 25, 2.5, 190),
                                  hslm_a(9, 11, 26, 2.0, 210),
                                  hslm_a(10, 11, 27, 2.0, 210),
                                  ave(),
                                  ice3()};
  return trains;
}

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

std::vector<Train> built_in_trains(std::string_view name) {
  const bool family = folded(name) == folded(hslm_family);
  std::vector<Train> trains;
  for (const Train& train : catalogue()) {
    if (family ? train.name.starts_with(hslm_family) : folded(train.name) == folded(name)) {
      trains.push_back(train);
    }
  }
  return trains;
}

std::vector<std::string_view> built_in_train_names() {
  std::vector names{hslm_family};
  for (const Train& train : catalogue()) names.emplace_back(train.name);
  return names;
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
  return regular_train(std::move(name), {axles - 1, spacing, 170 * kilo, {}, {}});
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

Train spread_over_sleepers(const Train& train, double sleeper_spacing) {
  constexpr std::array shares{0.25, 0.5, 0.25};
  std::map<double, double> loads;
  for (std::size_t axle = 0; axle < train.loads.size(); ++axle) {
    for (int sleeper = 0; const double share : shares) {
      loads[train.positions[axle] + sleeper++ * sleeper_spacing] += share * train.loads[axle];
    }
  }
  Train spread{train.name, {}, {}};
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
