// The method of Gauss and Newton, on the logarithms of the factors over their doubts.
#include "bridge/calibration/parameter_fit.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/calibration/mode_pairs.hpp"
#include "reliability/least_squares.hpp"

namespace viaduct::bridge {
namespace {

/// The standard deviation of the logarithm of a real value over a case's, or 0. These are our own
/// estimates: supports and torsion are known only by their order.
double doubt_of(Property property) {
  using enum Property;
  if (is_mass(property)) return 0.08;
  if (property == first_frequency) return stiffness_doubt / 2;
  if (is_among(property, {stiffness, modulus, stiffness_factor})) return stiffness_doubt;
  if (is_among(property, {transverse_modulus, shear_modulus, polar_inertia, leg_stiffness}))
    return 0.4;
  return is_among(property, {support_stiffness, rotational_stiffness, shear_stiffness,
                             torsion_stiffness, soil_modulus, leg_axial_stiffness})
             ? 1.2
             : 0;
}

/// The misfits of the readings, and then of the factors. Its arguments must outlive it.
struct FitProblem {
  const Properties* given;
  std::span<const Property> properties;
  std::span<const Measurement> readings;
  const Predictor* predict;

  [[nodiscard]] std::optional<Normals> misfits(const Normals& point) const {
    Properties changed = *given;
    for (std::size_t i = 0; i < point.size(); ++i)
      changed = with_factor(changed, properties[i], std::exp(doubt_of(properties[i]) * point[i]));
    std::optional<Normals> all = (*predict)(changed);
    if (!all) return std::nullopt;
    for (auto value = all->begin(); const auto [measured, sd] : readings) {
      *value = std::log(*value / measured) * measured / sd;
      ++value;
    }
    all->insert(all->end(), point.begin(), point.end());
    return all;
  }

  [[nodiscard]] std::vector<Normals> slopes(const Normals& point, const Normals& here) const {
    constexpr double step = 0.01;
    std::vector<Normals> columns;
    columns.reserve(point.size());
    for (std::size_t i = 0; i < point.size(); ++i) {
      const Normals beside = misfits(shifted(point, step, axis_of(point.size(), i))).value_or(here);
      columns.push_back(scaled(shifted(beside, -1, here), 1 / step));
    }
    return columns;
  }
};

/// The part of one column that the others cannot give sets its parameter's standard deviation.
double deviation_of(std::vector<Normals> columns, std::size_t own) {
  Normals rest = columns[own];
  columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(own));
  if (columns.empty()) return 1 / length_of(rest);
  for (auto column = columns.begin(); const double multiple : least_squares(columns, rest))
    rest = shifted(rest, -multiple, *column++);
  return 1 / length_of(rest);
}

}  // namespace

bool is_mass(Property property) {
  using enum Property;
  return is_among(property,
                  {mass, density, added_mass, ballast_density, ballast_depth, mass_factor});
}

bool can_be_fitted(Property property) { return doubt_of(property) > 0; }

Properties with_factor(Properties properties, Property property, double factor) {
  if (!properties.anywhere(property)) properties.set(property, 1);
  for (const auto& [parameter, value] : std::vector(properties.all())) {
    if (parameter.property == property) properties.set(parameter, factor * value);
  }
  return properties;
}

// A sharp reading bends the valley of the misfit. So steps are not tested by the misfit, but kept
// short, and the next step returns to the valley's floor.
std::vector<FittedFactor> fit_factors(const Properties& given, std::span<const Property> properties,
                                      std::span<const Measurement> readings,
                                      const Predictor& predict) {
  constexpr int max_steps = 40;
  constexpr double settled = 1e-3;
  const FitProblem problem{&given, properties, readings, &predict};
  Normals point(properties.size());
  Normals here = problem.misfits(point).value();
  std::vector<Normals> slopes;
  Normals last(point.size());
  double longest = 1;
  for (int steps = 0; steps < max_steps; ++steps) {
    slopes = problem.slopes(point, here);
    Normals step = scaled(least_squares(slopes, here), -1);
    if (inner(step, last) < 0) longest *= 0.6;
    step = scaled(step, std::min(1.0, longest / length_of(step)));
    const std::optional<Normals> next = problem.misfits(shifted(point, 1, step));
    if (next) std::tie(point, here, last) = std::tuple(shifted(point, 1, step), *next, step);
    if (!next) longest /= 2;
    if (length_of(step) < settled) break;
  }
  std::vector<FittedFactor> factors;
  factors.reserve(point.size());
  for (std::size_t i = 0; i < point.size(); ++i) {
    const double doubt = doubt_of(properties[i]);
    factors.push_back(
        {properties[i], std::exp(doubt * point[i]), doubt * deviation_of(slopes, i), doubt});
  }
  return factors;
}

}  // namespace viaduct::bridge
