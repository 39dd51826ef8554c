// Comparing mode shapes.
#include "bridge/identification/modes.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace viaduct::bridge {

std::vector<ModeObservation> IdentifiedMode::counted() const {
  std::vector<ModeObservation> of_passages;
  std::ranges::copy_if(observations, std::back_inserter(of_passages),
                       [](const ModeObservation& one) { return one.passage.has_value(); });
  if (of_passages.empty()) return observations;
  // A far weaker decay adds little, and may have taken two close modes for one.
  constexpr double far_weaker = 2.5, sure_enough = 0.03;
  const auto error_of = [](const ModeObservation& one) {
    return one.damping_percent.sd / one.damping_percent.value;
  };
  std::vector<double> errors(of_passages.size());
  std::ranges::transform(of_passages, errors.begin(), error_of);
  std::ranges::sort(errors);
  const double most = far_weaker * std::max(sure_enough, errors[(errors.size() - 1) / 2]);
  std::erase_if(of_passages, [&](const ModeObservation& one) { return error_of(one) > most; });
  return of_passages;
}

std::vector<double> values_of(std::span<const Uncertain> shape) {
  std::vector<double> values(shape.size());
  std::ranges::transform(shape, values.begin(), &Uncertain::value);
  return values;
}

double fitting_scale(std::span<const double> shape, std::span<const double> target) {
  double product = 0;
  double squares = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (std::isnan(shape[i] + target[i])) continue;
    product += shape[i] * target[i];
    squares += shape[i] * shape[i];
  }
  return squares > 0 ? product / squares : 0;
}

double assurance(std::span<const double> one, std::span<const double> other) {
  const bool share_a_place = !std::ranges::equal(
      one, other, [](double first, double second) { return std::isnan(first + second); });
  return share_a_place ? fitting_scale(one, other) * fitting_scale(other, one) : 1;
}

}  // namespace viaduct::bridge
