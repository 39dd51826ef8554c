// Thinning out the rows of a table that has few digits.
#include "bridge/model/rounded_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace viaduct::bridge {
namespace {

constexpr std::size_t fewest_rows = 9;  // of a run, whether to judge it or to keep

/// How far each inner row of a run lies off the cubic through its four neighbours.
void add_misfits(const Knots& knots, const Knots::Run& run, const auto& value,
                 std::vector<double>& misfits) {
  for (std::size_t i = 2; i + 2 < run.rows.size(); ++i) {
    const std::array near{run.rows[i - 2], run.rows[i - 1], run.rows[i + 1], run.rows[i + 2]};
    double misfit = value(run.rows[i]);
    for (const std::size_t j : near) {
      double weight = 1;
      for (const std::size_t k : near)
        weight *= k == j ? 1 : (knots.x[run.rows[i]] - knots.x[k]) / (knots.x[j] - knots.x[k]);
      misfit -= weight * value(j);
    }
    misfits.push_back(misfit);
  }
}

/// Noise changes its sign from row to row. The misfit of a wave that has too few rows does not.
double noise_in(std::vector<double> misfits) {
  if (misfits.size() < fewest_rows ||
      std::inner_product(misfits.begin() + 1, misfits.end(), misfits.begin(), 0.0) >= 0)
    return 0;
  for (double& misfit : misfits) misfit = std::abs(misfit);
  const auto large = misfits.begin() + 9 * std::ssize(misfits) / 10;
  std::ranges::nth_element(misfits, large);
  return *large;
}

/// For each curve, or none if the table is as exact as a float.
std::vector<double> tolerances_of(const Knots& knots, std::span<const double> values) {
  std::vector<double> tolerances(values.size() / knots.x.size());
  for (std::size_t curve = 0; curve < tolerances.size(); ++curve) {
    const auto value = [&](std::size_t row) { return values[row * tolerances.size() + curve]; };
    std::vector<double> misfits;
    for (const Knots::Run& run : knots.runs) add_misfits(knots, run, value, misfits);
    tolerances[curve] = 2.5 * noise_in(std::move(misfits));
  }
  const auto [least, most] = std::ranges::minmax(values);
  const double size = std::max(most, -least);
  const double widest = std::ranges::max(tolerances);
  if (widest < 2e-7 * size) return {};
  for (double& tolerance : tolerances) tolerance = std::max({tolerance, 0.1 * widest, 1e-6 * size});
  return tolerances;
}

std::vector<std::size_t> spread_over(std::span<const std::size_t> rows) {
  const std::size_t count = std::min(rows.size(), fewest_rows);
  std::vector<std::size_t> few(count);
  for (std::size_t i = 0; i < count; ++i) few[i] = rows[i * (rows.size() - 1) / (count - 1)];
  return few;
}

/// Adds the middle row of each gap that has one which is missed, and says whether any had.
bool refine(std::vector<std::size_t>& kept, std::span<const std::size_t> rows,
            const auto& is_missed) {
  std::vector<std::size_t> finer{kept.front()};
  for (const std::size_t next : std::span(kept).subspan(1)) {
    const std::span gap(std::ranges::upper_bound(rows, finer.back()),
                        std::ranges::lower_bound(rows, next));
    if (std::ranges::any_of(gap, is_missed)) finer.push_back(gap[gap.size() / 2]);
    finer.push_back(next);
  }
  const bool has_grown = finer.size() > kept.size();
  kept = std::move(finer);
  return has_grown;
}

}  // namespace

Knots without_noise(Knots knots, std::span<const double> values) {
  constexpr int max_rounds = 40;
  const std::vector<double> tolerances = tolerances_of(knots, values);
  if (tolerances.empty()) return knots;
  Knots few = knots;
  for (Knots::Run& run : few.runs) run.rows = spread_over(run.rows);
  for (int round = 0; round < max_rounds; ++round) {
    const Curves curves = interpolate(few, values);
    const auto is_missed = [&](std::size_t row) {
      const std::vector<double> found = curves.values(knots.x[row]);
      for (std::size_t curve = 0; curve < tolerances.size(); ++curve) {
        if (std::abs(found[curve] - values[row * tolerances.size() + curve]) > tolerances[curve])
          return true;
      }
      return false;
    };
    bool has_grown = false;
    for (std::size_t i = 0; i < few.runs.size(); ++i)
      has_grown = refine(few.runs[i].rows, knots.runs[i].rows, is_missed) || has_grown;
    if (!has_grown) return few;
  }
  return knots;
}

}  // namespace viaduct::bridge
