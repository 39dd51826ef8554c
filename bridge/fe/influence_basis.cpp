// The parts that a model's influence lines are sums of.
#include "bridge/fe/influence_basis.hpp"

#include <algorithm>
#include <numeric>

#include "bridge/model/interpolation.hpp"

namespace viaduct::bridge {

// A load case that lacks the quantity corrects nothing. What the modes leave out of a rail's own
// deflection under an axle is local, and so is taken to come from that rail's wheel alone.
std::vector<double> InfluenceBasis::weights_of(const SolutionRow& row,
                                               const SolutionRow& sum) const {
  const auto left_out = [&](const SolutionRow& own, const AxleCase& one) {
    const double of_modes = std::inner_product(std::begin(own), std::begin(own) + modes,
                                               one.modal_response.begin(), 0.0);
    return std::isnan(own[one.column]) ? 0 : (own[one.column] - of_modes) / one.load;
  };
  std::vector<double> weights(std::begin(row), std::begin(row) + modes);
  for (const AxleCase& one : cases) {
    const bool is_split = sum.size() > 0 && one.is_on_rail[0] && one.is_on_rail[1];
    weights.insert(weights.end(), {left_out(row, one), is_split ? left_out(sum, one) : 0});
  }
  weights.resize(size());
  return weights;
}

std::array<Curves, 2> InfluenceBasis::curves_of(std::size_t track, const RailLoads& loads) const {
  const LaidTrack& laid = placed->tracks[track];
  const std::size_t rigid = solutions->first_rigid_column();
  std::array<std::vector<double>, 3> resultants;
  std::ranges::transform(supports->total, resultants.begin(),
                         [&](const SolutionRow& row) { return weights_of(row); });
  std::array<Curves, 2> curves;
  for (const std::size_t rail : {0, 1}) {
    std::vector<double> values;
    for (auto row = loads.rails[rail].begin(); const double x : loads.x) {
      const SolutionRow& under_wheel = *row++;
      std::vector<double> amounts;
      for (std::size_t m = 0; m < modes; ++m)
        amounts.push_back(under_wheel[m] / std::pow(solutions->modes()[m].frequency, 2));
      for (const double share : shares_of(cases, laid, track, rail, x)) {
        const double amount = share * under_wheel[rigid];
        amounts.insert(amounts.end(), {amount, rail == 0 ? -amount : amount});
      }
      std::array<double, 3> lack{};
      for (std::size_t i = 0; i < lack.size(); ++i) {
        lack[i] = under_wheel[rigid + i] -
                  std::inner_product(amounts.begin(), amounts.end(), resultants[i].begin(), 0.0);
      }
      const Vector3 wheel = laid.point({x, laid.rails()[rail].offset});
      std::ranges::copy(amounts, std::back_inserter(values));
      std::ranges::copy(supports->balancing_forces(wheel, unit(wheel - laid.point({x})), lack),
                        std::back_inserter(values));
    }
    curves[rail] = interpolate(smooth_knots(loads.x), values);
  }
  return curves;
}

double InfluenceBasis::coverage() const {
  constexpr int places = 100;
  double sum = 0;
  for (std::size_t track = 0; track < placed->tracks.size(); ++track) {
    const LaidTrack& laid = placed->tracks[track];
    for (int i = 0; i < 2 * places; ++i) {
      for (const double share :
           shares_of(cases, laid, track, i % 2, laid.length() * (i + 0.5) / (2 * places)))
        sum += share;
    }
  }
  return sum / static_cast<double>(2 * placed->tracks.size() * places);
}

// Cases at one place, as on the two rails, go or stay together.
InfluenceBasis InfluenceBasis::halved() const {
  constexpr double same_place = 0.05;
  InfluenceBasis half = *this;
  half.cases.clear();
  bool stays = false;
  for (double last = HUGE_VAL; const AxleCase& one : cases) {
    if (std::abs(one.x - std::exchange(last, one.x)) > same_place) stays = !stays;
    if (stays) half.cases.push_back(one);
  }
  half.modes = (modes + 1) / 2;
  return half;
}

}  // namespace viaduct::bridge
