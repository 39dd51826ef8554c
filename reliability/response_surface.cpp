// A polynomial that stands for a measured quantity.
#include "reliability/response_surface.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

#include "reliability/least_squares.hpp"

namespace viaduct {

double ResponseSurface::Scale::variable(double value) const {
  constexpr double min_ratio = 1e-9;
  return (is_logarithmic ? std::log(std::max(value / median, min_ratio)) : value - median) / unit;
}

ResponseSurface::ResponseSurface(std::vector<Factor> factors, std::size_t terms,
                                 std::span<const Observation> observations)
    : factors_(std::move(factors)) {
  for (const auto& [input, distribution, effect] : factors_) {
    const double median = distribution.at(0);
    Scale scale{median > 0 && distribution.at(-3) > median / 20, median};
    scale.unit = (scale.variable(distribution.at(1)) - scale.variable(distribution.at(-1))) / 2;
    scales_.push_back(scale);
  }
  is_logarithmic_ =
      std::ranges::any_of(scales_, &Scale::is_logarithmic) &&
      std::ranges::all_of(observations, [](const Observation& own) { return own.value > 0; });
  choose_terms(terms);

  std::vector<Normals> columns(terms_.size());
  Normals values;
  for (const auto& [normals, value] : observations) {
    for (auto column = columns.begin(); const double monomial : monomials(normals))
      column++->push_back(monomial);
    values.push_back(is_logarithmic_ ? std::log(value) : value);
  }
  for (auto term = terms_.begin(); const double own : least_squares(std::move(columns), values))
    term++->coefficient = own;
}

// As in a Taylor series, a term is smaller than its parent by the effect of a factor that is new to
// it, or by the relative range of one that it has already.
void ResponseSurface::choose_terms(std::size_t count) {
  constexpr int highest_degree = 8;
  constexpr double largest_ratio = 0.5;
  std::priority_queue<std::tuple<double, int, std::size_t, std::size_t>> candidates;
  const auto add = [&](double size, int degree, std::size_t parent, std::size_t factor) {
    for (std::size_t next = factor; degree < highest_degree && next < factors_.size(); ++next) {
      const Scale& scale = scales_[next];
      const double range = scale.is_logarithmic ? 3 * scale.unit : largest_ratio;
      const double ratio = std::min(next == factor ? range : factors_[next].effect, largest_ratio);
      candidates.emplace(size * ratio, degree + 1, terms_.size(), next);
    }
    terms_.push_back({parent, factor});
  };
  terms_.emplace_back();
  for (std::size_t i = 0; i < factors_.size(); ++i)
    add(std::min(factors_[i].effect, largest_ratio), 1, 0, i);
  while (terms_.size() < count && !candidates.empty()) {
    const auto best = candidates.top();
    candidates.pop();
    std::apply(add, best);
  }
}

// Beyond all observations only the linear terms go on, since the others may turn back.
std::vector<double> ResponseSurface::monomials(std::span<const double> normals) const {
  constexpr double reach = 7;
  const std::size_t count = factors_.size();
  std::vector<double> found(terms_.size(), 1);
  for (std::size_t i = 0; i < count; ++i)
    found[i + 1] = scales_[i].variable(factors_[i].distribution.at(normals[i]));
  const auto bounded = [&](std::size_t term) {
    return term <= count ? std::clamp(found[term], -reach, reach) : found[term];
  };
  for (std::size_t j = count + 1; j < terms_.size(); ++j)
    found[j] = bounded(terms_[j].parent) * bounded(terms_[j].factor + 1);
  return found;
}

double ResponseSurface::operator()(std::span<const double> normals) const {
  constexpr double largest_logarithm = 100;
  double sum = 0;
  for (auto term = terms_.begin(); const double monomial : monomials(normals))
    sum += term++->coefficient * monomial;
  return is_logarithmic_ ? std::exp(std::min(sum, largest_logarithm)) : sum;
}

}  // namespace viaduct
