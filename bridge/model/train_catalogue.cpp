// The trains that are built in.
#include "bridge/model/train_catalogue.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/names.hpp"

namespace viaduct::bridge {
namespace {

void add_bogie(Train& train, double first_axle, double wheelbase, double load_kn) {
  train.positions.insert(train.positions.end(), {first_axle, first_axle + wheelbase});
  train.loads.insert(train.loads.end(), 2, load_kn * 1000);
}

/// EN 1991-2, table 6.3 and figure 6.12: a power car and an end coach on each side of N coaches.
Train hslm_a(int number, int coaches, double coach_length, double wheelbase, double load_kn) {
  constexpr double end_bogie = 20.525;
  constexpr double first_coupling = 18.7625;
  const double length = 2 * first_coupling + (coaches + 2) * coach_length;
  Train train{
      std::string(hslm_a_name) + std::to_string(number), {}, {}, {}, "EN 1991-2, table 6.3"};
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

/// Two coupled AVE S-100 sets.
Train ave() {
  constexpr std::array coach_loads{161.9, 169.2, 167.9, 160.5, 167.9, 169.2, 161.9};
  Train train{"AVE", {}, {}, {}, "CALDINTAV, of the Technical University of Madrid"};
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

/// Eight cars, the middle two lighter.
Train ice3() {
  Train train{"ICE3", {}, {}, {}, "D. Cantero's TTB-2D"};
  for (int car = 0; car < 8; ++car) {
    const double load = car == 3 || car == 4 ? 135.868 : 152.055;
    add_bogie(train, 24.775 * car, 2.5, load);
    add_bogie(train, 24.775 * car + 17.375, 2.5, load);
  }
  return train;
}

/// Axles of one load in kN, each with its distance behind the axle before it, and how often they
/// repeat.
struct AxleGroup {
  double load;
  std::vector<double> gaps;
  int times = 1;
};
using Consist = std::vector<AxleGroup>;

Train train_of(std::string name, std::string_view source, const Consist& consist) {
  Train train{std::move(name), {}, {}, {}, std::string(source), source.ends_with("memory")};
  for (double x = 0; const auto& [load, gaps, times] : consist) {
    for (std::size_t i = 0; i < times * gaps.size(); ++i) {
      train.positions.push_back(std::round(1e6 * (x += gaps[i % gaps.size()])) / 1e6);
      train.loads.push_back(1000 * load);
    }
  }
  return train;
}

/// Two sets, with that gap between their axles.
Consist coupled(Consist set, double gap) {
  Consist both = set;
  set.front().gaps.front() = gap;
  both.insert(both.end(), set.begin(), set.end());
  return both;
}

// clang-format off
std::vector<Train> real_trains() {
  constexpr std::string_view spanish = "Spain's code IAPF, as the program XC has it";
  constexpr std::string_view kd = "the program KD-Railway";
  constexpr std::string_view recalled = "from memory";
  const Consist talgo{{170, {0, 2.65, 8.35, 2.65, 5.48, 8.97}}, {170, {13.14}, 9},
                      {170, {8.97, 5.47, 2.65, 8.35, 2.65}}};
  const Consist thalys{{183.59, {0, 3, 11, 3}}, {160.01, {3.27, 3, 15.7}}, {184.55, {3, 15.7}, 6},
                       {160.01, {3, 15.7, 3}}, {183.59, {3.27, 3, 11, 3}}};
  const Consist thalys_2{{170, {0, 3, 11, 3}}, {163, {3.275, 3}}, {170, {15.7, 3}, 7},
                         {163, {15.7, 3}}, {170, {3.275, 3, 11, 3}}};
  return {
    ave(),
    train_of("ICE2", spanish, {{195, {0, 3, 8.46, 3}}, {112, {4.85, 2.5, 16.5, 2.5}},
                               {112, {4.9, 2.5, 16.5, 2.5}, 11}, {195, {4.85, 3, 8.46, 3}}}),
    ice3(),
    train_of("Talgo350", spanish, coupled(talgo, 7.15)),
    train_of("Thalys_single", kd, thalys),
    train_of("Thalys_double", kd, coupled(thalys, 7.035)),
    train_of("Shinkansen300", "the car from D. Cantero's TTB-2D, and the number of cars from memory",
             {{134.8, {0, 2.5, 15, 2.5}}, {134.8, {5, 2.5, 15, 2.5}, 15}}),
    train_of("Thalys2", recalled, coupled(thalys_2, 7.04)),
    train_of("Eurostar", recalled, {{170, {0, 3, 11, 3, 3.275, 3}}, {170, {15.7, 3}, 9}, {170, {3.52, 3}},
                                    {170, {15.7, 3}, 9}, {170, {3.275, 3, 11, 3}}}),
    train_of("ETR_Y", recalled, {{187, {0, 3, 9, 3}}, {120, {4.4, 3, 16, 3}}, {120, {4.1, 3, 16, 3}, 9},
                                 {187, {4.4, 3, 9, 3}}}),
    train_of("Virgin", recalled, {{170, {0, 2.7, 14.3, 2.7}}, {170, {4.2, 2.7, 14.3, 2.7}, 10}}),
  };
}

std::vector<Train> fatigue_trains() {
  const AxleGroup locomotive{225, {0, 2.2, 2.2, 6.9, 2.2, 2.2}};
  const AxleGroup short_locomotive{225, {0, 2.1, 2.1, 4.4, 2.1, 2.1}};
  // The three wagons of type 6, each after a gap.
  const auto a = [](double gap) { return AxleGroup{70, {gap, 6.5}}; };
  const auto b = [](double gap) { return AxleGroup{225, {gap, 1.8, 12.8, 1.8}}; };
  const auto c = [](double gap) { return AxleGroup{225, {gap, 1.8, 8, 1.8}}; };
  const Consist suburban{{130, {0, 2.5, 14, 2.5}}, {110, {4.3, 2.5, 11.5, 2.5}}, {130, {4.3, 2.5, 14, 2.5}}};
  const Consist underground{{150, {0}}, {100, {2.4, 7.9}}, {150, {2.4}}, {100, {3.5, 2.4, 7.9, 2.4}, 2},
                            {150, {3.5}}, {100, {2.4, 7.9}}, {150, {2.4}}};
  const std::vector<Consist> types{
    {locomotive, {110, {3.2, 2.6, 11.5, 2.6}}, {110, {3.6, 2.6, 11.5, 2.6}, 11}},
    {{225, {0, 3.3, 6.7, 3.3}}, {110, {3.9, 2.5, 16.5, 2.5}}, {110, {5, 2.5, 16.5, 2.5}, 9}},
    {{200, {0, 3, 8.46, 3}}, {150, {4.45, 2.5, 16.5, 2.5}}, {150, {4.9, 2.5, 16.5, 2.5}, 12}, {200, {4.45, 3, 8.46, 3}}},
    {{170, {0, 3, 11, 3, 3.3, 3}}, {170, {15.7, 3}, 10}, {170, {3.3, 3, 11, 3}}},
    {short_locomotive, {225, {4, 1.8, 1.8, 5.7, 1.8, 1.8}, 15}},
    {short_locomotive, a(3.9), a(3.8), b(3.7), a(3.7), c(3.5), c(3.2), a(3.5), b(3.7), b(3.6), b(3.6), a(3.7), a(3.8),
     c(3.5), c(3.2), a(3.5), b(3.7), c(3.4), a(3.5), a(3.8), c(3.5), c(3.2), b(3.4)},
    {locomotive, {225, {3, 1.8, 11, 1.8}}, {225, {3.2, 1.8, 11, 1.8}, 9}},
    {locomotive, {225, {3.5, 5.5}}, {225, {4.2, 5.5}, 19}},
    coupled(suburban, 4.3),
    coupled(underground, 3.5),
    {locomotive, {250, {2.9, 2, 11, 2}}, {250, {3, 2, 11, 2}, 9}},
    {locomotive, {250, {3.5, 5.5}}, {250, {4.2, 5.5}, 19}},
  };
  std::vector<Train> trains;
  trains.reserve(types.size());
  for (const Consist& consist : types)
    trains.push_back(train_of("fatigue-" + std::to_string(trains.size() + 1),
                              "EN 1991-2, annex D, as G. Frøseth's pacril has it", consist));
  return trains;
}

const std::vector<Wagon>& reference_wagons() {
  const auto on_bogies = [](double between) { return std::vector{1.8, between, 1.8}; };
  const std::vector coach{1.7, 12.6, 1.7};
  static const std::vector<Wagon> wagons{
    {"a10", 10, 2, coach},              {"a12", 12, 2, coach},              {"a14", 14, 2, coach},
    {"A", 16, 1.5, on_bogies(6.2)},     {"B1", 18, 1.5, on_bogies(7.8)},    {"B2", 18, 1.5, on_bogies(4.65)},
    {"C2", 20, 1.5, on_bogies(5.9)},    {"C3", 20, 1.5, on_bogies(4.5)},    {"C4", 20, 1.5, on_bogies(3.4)},
    {"D2", 22.5, 1.5, on_bogies(7.45)}, {"D3", 22.5, 1.5, on_bogies(5.9)},  {"D4", 22.5, 1.5, on_bogies(4.65)},
    {"D5", 22.5, 1.5, on_bogies(3.62)}, {"E4", 25, 1.5, on_bogies(5.9)},    {"E5", 25, 1.5, on_bogies(4.75)},
    {"E6", 25, 1.5, {1.7, 1.7, 5.2, 1.7, 1.7}},
    {"XLA", 20, 1.5, {1.5, 1.5, 6, 1.5, 1.5}},
    {"XLB", 22.5, 2.2, {1.7, 2, 6.5, 2, 1.7}},
  };
  return wagons;
}
// clang-format on

const std::vector<Train>& catalogue() {
  static const std::vector<Train> trains = [] {
    std::vector all{hslm_a(1, 18, 18, 2.0, 170), hslm_a(2, 17, 19, 3.5, 200),
                    hslm_a(3, 16, 20, 2.0, 180), hslm_a(4, 15, 21, 3.0, 190),
                    hslm_a(5, 14, 22, 2.0, 170), hslm_a(6, 13, 23, 2.0, 180),
                    hslm_a(7, 13, 24, 2.0, 190), hslm_a(8, 12, 25, 2.5, 190),
                    hslm_a(9, 11, 26, 2.0, 210), hslm_a(10, 11, 27, 2.0, 210)};
    std::ranges::move(real_trains(), std::back_inserter(all));
    for (const Wagon& wagon : reference_wagons()) all.push_back(wagon.train());
    std::ranges::move(fatigue_trains(), std::back_inserter(all));
    return all;
  }();
  return trains;
}

}  // namespace

std::vector<double> Wagon::positions() const {
  std::vector all{overhang};
  std::inclusive_scan(spacings.begin(), spacings.end(), std::back_inserter(all), std::plus(),
                      overhang);
  return all;
}

Train Wagon::train() const {
  constexpr double train_length = 740;
  AxleGroup first{gravity * axle_tonnes, spacings};
  first.gaps.insert(first.gaps.begin(), 2 * overhang);
  AxleGroup others = first;
  others.times = static_cast<int>(train_length / length()) - 1;
  first.gaps.front() = 0;
  return train_of("EN15528-" + std::string(category),
                  "EN 15528:2021, as A. Andersson's BeamStat_rail has it", {first, others});
}

// The last two wagons are locomotives.
std::span<const Wagon> line_categories() {
  return std::span(reference_wagons()).first(reference_wagons().size() - 2);
}

const Train& fatigue_train(int type) {
  constexpr int types = 12;
  return catalogue().end()[type - 1 - types];
}

std::vector<Train> built_in_trains(std::string_view name) {
  const std::string wanted = folded(name);
  const bool is_family = wanted == folded(hslm_a_name);
  std::vector<Train> trains;
  for (const Train& train : catalogue()) {
    if (is_family ? train.name.starts_with(hslm_a_name) : folded(train.name) == wanted)
      trains.push_back(train);
  }
  return trains;
}

std::vector<std::string_view> built_in_train_names() {
  std::vector names{hslm_a_name};
  for (const Train& train : catalogue()) names.emplace_back(train.name);
  return names;
}

// A signature's peaks are about as wide as the square of the wavelength over the train's length, so
// the steps are equal in the number of waves along a metre.
Coverage coverage_by_hslm_a(const Train& train) {
  constexpr int steps = 2000;
  static const std::vector<std::pair<double, double>> envelope = [] {
    const std::vector<Train> family = built_in_trains(hslm_a_name);
    std::vector<std::pair<double, double>> points;
    for (int i = 0; i <= steps; ++i) {
      const double share = static_cast<double>(i) / steps;
      auto& [wavelength, most] = points.emplace_back(
          1 / std::lerp(1 / Coverage::shortest_wave, 1 / Coverage::longest_wave, share), 0);
      for (const Train& one : family) most = std::max(most, signature(one, wavelength));
    }
    return points;
  }();
  Coverage worst;
  for (const auto& [wavelength, most] : envelope) {
    const double ratio = signature(train, wavelength) / most;
    if (ratio > worst.ratio) worst = {ratio, wavelength, worst.covered_from};
    if (ratio > 1) worst.covered_from = wavelength;
  }
  return worst;
}

}  // namespace viaduct::bridge
