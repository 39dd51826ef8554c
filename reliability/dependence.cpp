// How inputs depend on each other.
#include "reliability/dependence.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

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

void Update::apply(std::span<double> normals) const {
  const double along = std::inner_product(normals.begin(), normals.end(), direction.begin(), 0.0);
  const double place = (std::clamp(along, -reach, reach - step / 2) + reach) / step;
  const auto node = static_cast<std::size_t>(place);
  const double to = std::lerp(moved[node], moved[node + 1], place - static_cast<double>(node));
  for (std::size_t i = 0; i < normals.size(); ++i) normals[i] += (to - along) * direction[i];
}

std::optional<Dependence> Dependence::of(std::span<const Correlation> correlations) {
  constexpr double least_pivot = 1e-9;
  Dependence made;
  std::set<std::size_t> inputs;
  for (const Correlation& pair : correlations) inputs.insert({pair.one, pair.other});
  made.correlated_.assign(inputs.begin(), inputs.end());
  auto& rows = made.factor_;
  while (rows.size() < inputs.size()) rows.emplace_back(rows.size() + 1).back() = 1;
  const auto row_of = [&](std::size_t input) {
    return std::ranges::lower_bound(made.correlated_, input) - made.correlated_.begin();
  };
  for (const auto& [one, other, coefficient] : correlations)
    rows[row_of(std::max(one, other))][row_of(std::min(one, other))] = coefficient;

  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double rest =
          rows[i][j] - std::inner_product(rows[j].begin(), rows[j].end() - 1, rows[i].begin(), 0.0);
      if (j == i && rest < least_pivot) return std::nullopt;
      rows[i][j] = j == i ? std::sqrt(rest) : rest / rows[j][j];
    }
  }
  return made;
}

void Dependence::apply(std::span<double> normals) const {
  for (const Update& update : updates_) update.apply(normals);
  for (std::size_t i = factor_.size(); i-- > 0;) {
    double sum = 0;
    for (std::size_t j = 0; j <= i; ++j) sum += factor_[i][j] * normals[correlated_[j]];
    normals[correlated_[i]] = sum;
  }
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
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i < inputs; ++i) {
      if (update.direction[i] != 0) join(*(first = first.value_or(i)), i);
    }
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
