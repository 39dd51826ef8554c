// How inputs depend on each other.
#include "reliability/dependence.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "reliability/bisection.hpp"

namespace viaduct {
namespace {

/// Mehler's formula: the covariance is the sum of a_k b_k rho^k, from the first power.
auto correlation_curve(const Distribution& one, const Distribution& other) {
  return [a = one.hermite_series(), b = other.hermite_series()](double rho) {
    const auto variance = [](const std::vector<double>& series) {
      return std::inner_product(series.begin() + 1, series.end(), series.begin() + 1, 0.0);
    };
    double covariance = 0;
    for (std::size_t k = a.size() - 1; k > 0; --k) covariance = rho * (covariance + a[k] * b[k]);
    return covariance / std::sqrt(variance(a) * variance(b));
  };
}

}  // namespace

double value_correlation(const Distribution& one, const Distribution& other, double of_normals) {
  return correlation_curve(one, other)(of_normals);
}

double normal_correlation(const Distribution& one, const Distribution& other, double of_values) {
  return of_values == 0 ? 0 : where_reaches(correlation_curve(one, other), of_values, -1, 1);
}

std::optional<Dependence> Dependence::of(std::span<const Correlation> correlations) {
  constexpr double min_pivot = 1e-9;
  Dependence made;
  std::set<std::size_t> inputs;
  for (const Correlation& pair : correlations) inputs.insert({pair.one, pair.other});
  made.correlated_.assign(inputs.begin(), inputs.end());
  auto& rows = made.factor_;
  while (rows.size() < inputs.size()) rows.emplace_back(rows.size() + 1).back() = 1;
  const auto place_of = [&](std::size_t input) {
    return std::ranges::lower_bound(made.correlated_, input) - made.correlated_.begin();
  };
  for (const auto& [one, other, coefficient] : correlations)
    rows[place_of(std::max(one, other))][place_of(std::min(one, other))] = coefficient;

  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double rest =
          rows[i][j] - std::inner_product(rows[j].begin(), rows[j].end() - 1, rows[i].begin(), 0.0);
      if (j == i && rest < min_pivot) return std::nullopt;
      rows[i][j] = j == i ? std::sqrt(rest) : rest / rows[j][j];
    }
  }
  return made;
}

// The inputs' normals are linear along an update's direction, so the rest of the transport is
// needed only at the foot of the line.
void Dependence::apply_from(std::size_t first_update, std::span<double> normals) const {
  for (std::size_t k = first_update; k < updates_.size(); ++k) {
    const Update& update = updates_[k];
    for (const TriangularMap& map : update.across) std::ignore = map.apply(normals);
    if (update.direction.empty()) continue;
    const double from = inner(normals, update.direction);
    Normals foot = shifted({normals.begin(), normals.end()}, -from, update.direction);
    apply_from(k + 1, foot);
    const double to = update.along(foot).at(from);
    for (std::size_t i = 0; i < normals.size(); ++i)
      normals[i] += (to - from) * update.direction[i];
  }
  for (std::size_t i = factor_.size(); i-- > 0;) {
    double sum = 0;
    for (std::size_t j = 0; j <= i; ++j) sum += factor_[i][j] * normals[correlated_[j]];
    normals[correlated_[i]] = sum;
  }
}

Normals Dependence::row_of(std::size_t input, std::size_t inputs) const {
  const auto place = std::ranges::find(correlated_, input);
  if (place == correlated_.end()) return axis_of(inputs, input);
  Normals row(inputs);
  for (auto other = correlated_.begin(); const double own : factor_[place - correlated_.begin()])
    row[*other++] = own;
  return row;
}

std::vector<std::size_t> Dependence::measured_inputs() const {
  std::vector<std::size_t> found;
  for (const Update& update : updates_) {
    for (const auto& factor : update.surface.factors()) found.push_back(factor.input);
  }
  return found;
}

std::vector<std::vector<std::size_t>> Dependence::groups(std::size_t inputs) const {
  std::vector<std::size_t> leaders(inputs);
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto join = [&](std::size_t one, std::size_t other) {
    const auto [kept, lost] = std::minmax({leaders[one], leaders[other]});
    if (kept != lost) std::ranges::replace(leaders, lost, kept);
  };
  for (std::size_t i = 0; i < factor_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (factor_[i][j] != 0) join(correlated_[i], correlated_[j]);
    }
  }
  for (const Update& update : updates_) {
    const auto& factors = update.surface.factors();
    for (const auto& factor : factors) join(factors.front().input, factor.input);
  }
  std::map<std::size_t, std::size_t> places;
  std::vector<std::vector<std::size_t>> found;
  for (std::size_t i = 0; i < inputs; ++i) {
    if (places.try_emplace(leaders[i], found.size()).second) found.emplace_back();
    found[places[leaders[i]]].push_back(i);
  }
  return found;
}

}  // namespace viaduct
