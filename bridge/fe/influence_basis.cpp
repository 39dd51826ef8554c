// The parts that a model's influence lines are sums of.
#include "bridge/fe/influence_basis.hpp"

#include <algorithm>
#include <numeric>

#include "bridge/model/code_rules.hpp"
#include "bridge/model/interpolation.hpp"

namespace viaduct::bridge {

namespace {

/// For each part of a track between its joints: the bearings that a load on it presses or pulls.
std::vector<std::vector<bool>> bearings_under(const InfluenceBasis& basis, const RailLoads& loads,
                                              std::span<const double> joints) {
  constexpr double least_share = 0.02;  // of the load
  const std::vector<Bearing>& bearings = basis.supports->bearings;
  std::vector carries(joints.size() + 1, std::vector<bool>(bearings.size()));
  for (std::size_t i = 0; i < loads.x.size(); ++i) {
    const double x = loads.x[i];
    if (std::ranges::any_of(joints,
                            [=](double joint) { return std::abs(x - joint) < widest_joint; }))
      continue;
    SolutionRow amounts = basis.solutions->zeros();
    for (std::size_t m = 0; m < basis.modes; ++m)
      amounts[m] = (loads.rails[0][i][m] + loads.rails[1][i][m]) / 2 /
                   std::pow(basis.solutions->modes()[m].frequency, 2);
    std::vector<bool>& own = carries[std::ranges::lower_bound(joints, x) - joints.begin()];
    for (std::size_t b = 0; b < bearings.size(); ++b) {
      own[b] = own[b] ||
               std::abs(std::inner_product(std::begin(amounts), std::begin(amounts) + basis.modes,
                                           std::begin(bearings[b].force), 0.0)) > least_share;
    }
  }
  for (std::vector<bool>& own : carries) {
    if (std::ranges::count(own, true) == 0) own.flip();
  }
  return carries;
}

}  // namespace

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

void InfluenceBasis::share_between_wheels(Vector3 point, std::span<double> weights) const {
  std::vector<double> sides;
  sides.reserve(placed->tracks.size());
  for (const LaidTrack& track : placed->tracks)
    sides.push_back(std::clamp(track.beside(point).offset / (track_gauge / 2), -1.0, 1.0));
  for (std::size_t part = modes; const AxleCase& one : cases) {
    if (one.is_on_rail[0] && one.is_on_rail[1])
      weights[part + 1] = sides[one.track] * weights[part];
    part += 2;
  }
}

std::array<Curves, 2> InfluenceBasis::curves_of(std::size_t track, const RailLoads& loads,
                                                std::span<const Articulation> articulations) const {
  const LaidTrack& laid = placed->tracks[track];
  std::vector<double> joints;
  for (const auto [x, is_joint] : articulations) {
    if (is_joint) joints.push_back(x);
  }
  const std::vector<std::vector<bool>> carries = bearings_under(*this, loads, joints);
  const std::size_t rigid = solutions->first_rigid_column();
  std::array<std::vector<double>, 3> resultants;
  std::ranges::transform(supports->total, resultants.begin(),
                         [&](const SolutionRow& row) { return weights_of(row); });
  std::array<Curves, 2> curves;
  for (const std::size_t rail : {0, 1}) {
    std::vector<double> values;
    for (auto row = loads.rails[rail].begin(); const double x : loads.x) {
      const SolutionRow& under_wheel = *row++;
      std::vector<double> amounts(modes);
      for (std::size_t m = 0; m < modes; ++m)
        amounts[m] = under_wheel[m] / std::pow(solutions->modes()[m].frequency, 2);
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
      std::ranges::copy(
          supports->balancing_forces(wheel, unit(wheel - laid.point({x})), lack,
                                     carries[std::ranges::lower_bound(joints, x) - joints.begin()]),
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
