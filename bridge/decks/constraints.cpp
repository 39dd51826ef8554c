// Supports as other programs leave them in their matrices. They go by writing u = T q, with only
// the free unknowns in q; the matrices then become T' K T and T' M T.
#include "bridge/decks/constraints.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace viaduct::bridge {
namespace {

/// A sum of unknowns, as each one's factor.
using Combination = std::map<int, double>;

/// What each row of a matrix holds.
struct RowContents {
  explicit RowContents(const SparseMatrix& matrix)
      : diagonal(matrix.order), is_coupled(matrix.order) {
    for (std::size_t i = 0; i < matrix.values.size(); ++i) {
      if (matrix.rows[i] == matrix.columns[i]) {
        diagonal[matrix.rows[i]] += matrix.values[i];
      } else if (matrix.values[i] != 0) {
        is_coupled[matrix.rows[i]] = is_coupled[matrix.columns[i]] = true;
      }
    }
  }

  std::vector<double> diagonal;
  std::vector<bool> is_coupled;
};

/// Gauss's elimination of constraints, one at a time.
class Elimination {
 public:
  explicit Elimination(std::span<const int> on_track)
      : on_track_(on_track.begin(), on_track.end()) {}

  void hold(int unknown) { dependent_[unknown] = {}; }

  /// Makes the sum zero. One that the earlier ones imply changes nothing.
  void constrain(const Combination& written) {
    Combination sum;
    double size = 0;
    for (const auto& [unknown, factor] : written) {
      size = std::max(size, std::abs(factor));
      for (const auto& [free, share] : in_free_unknowns(unknown)) sum[free] += factor * share;
    }
    std::erase_if(sum, [=](const auto& term) { return std::abs(term.second) < 1e-10 * size; });
    if (sum.empty()) return;
    const auto [pivot, factor] = *std::ranges::max_element(sum, {}, [&](const auto& term) {
      return std::abs(term.second) * (on_track_.contains(term.first) ? 1e-3 : 1);
    });
    sum.erase(pivot);
    for (auto& term : sum) term.second /= -factor;
    for (const int user : std::exchange(users_[pivot], {})) {
      const double share = dependent_[user].extract(pivot).mapped();
      for (const auto& [free, own] : sum) add(user, free, share * own);
    }
    hold(pivot);
    for (const auto& [free, own] : sum) add(pivot, free, own);
  }

  [[nodiscard]] Combination in_free_unknowns(int unknown) const {
    const auto found = dependent_.find(unknown);
    return found == dependent_.end() ? Combination{{unknown, 1}} : found->second;
  }

  [[nodiscard]] bool is_free(int unknown) const { return !dependent_.contains(unknown); }

 private:
  void add(int dependent, int free, double factor) {
    dependent_[dependent][free] += factor;
    users_[free].insert(dependent);
  }

  std::set<int> on_track_;
  std::map<int, Combination> dependent_;
  std::map<int, std::set<int>> users_;  // the dependent unknowns that each free one is part of
};

/// A multiplier has no mass and no stiffness of its own. Code_Aster gives each constraint two, with
/// a negative one and a term between them.
std::map<int, Combination> constraints_in(const SparseMatrix& stiffness, const RowContents& k,
                                          const RowContents& m) {
  const auto may_multiply = [&](int row) {
    return k.diagonal[row] <= 0 && m.diagonal[row] == 0 && !m.is_coupled[row];
  };
  std::map<int, Combination> constraints;
  std::set<int> paired;
  for (std::size_t i = 0; i < stiffness.values.size(); ++i) {
    const int row = stiffness.rows[i];
    const int column = stiffness.columns[i];
    if (row == column) continue;
    if (may_multiply(row) && may_multiply(column)) {
      paired.insert({row, column});
    } else if (may_multiply(row) || may_multiply(column)) {
      (may_multiply(row) ? constraints[row][column] : constraints[column][row]) +=
          stiffness.values[i];
    }
  }
  std::erase_if(constraints, [&](const auto& own) {
    return k.diagonal[own.first] < 0 && !paired.contains(own.first);
  });
  return constraints;
}

SparseMatrix transformed(const SparseMatrix& matrix, const Elimination& elimination,
                         std::span<const int> numbers, int order) {
  SparseMatrix result{order, {}, {}, {}};
  for (std::size_t i = 0; i < matrix.values.size(); ++i) {
    const bool is_diagonal = matrix.rows[i] == matrix.columns[i];
    for (const auto& [row, left] : elimination.in_free_unknowns(matrix.rows[i])) {
      for (const auto& [column, right] : elimination.in_free_unknowns(matrix.columns[i])) {
        if (is_diagonal && row < column) continue;
        const double mirrored = !is_diagonal && row == column ? 2 : 1;
        result.add(numbers[std::max(row, column)], numbers[std::min(row, column)],
                   mirrored * left * right * matrix.values[i]);
      }
    }
  }
  return result;
}

}  // namespace

std::vector<int> eliminate_constraints(SparseMatrix& stiffness, SparseMatrix& mass,
                                       std::span<const int> on_track) {
  constexpr double softest_spring = 100;  // N/m; programs write 1 or a small count for a support
  const RowContents k(stiffness);
  const RowContents m(mass);
  const std::set<int> track(on_track.begin(), on_track.end());
  // Only a track with no beam under it is a row of masses on springs.
  const bool has_beam =
      std::ranges::any_of(track, [&](int row) { return row >= 0 && k.is_coupled[row]; });
  Elimination elimination(on_track);
  for (int row = 0; row < stiffness.order; ++row) {
    const bool is_alone =
        !m.is_coupled[row] && (has_beam || !track.contains(row) ||
                               (k.diagonal[row] > 0 && k.diagonal[row] < softest_spring));
    if (!k.is_coupled[row] && (k.diagonal[row] == 1 || is_alone)) elimination.hold(row);
  }
  for (const auto& [multiplier, sum] : constraints_in(stiffness, k, m)) {
    elimination.hold(multiplier);
    elimination.constrain(sum);
  }
  std::vector<int> numbers(stiffness.order);
  int order = 0;
  for (int row = 0; row < stiffness.order; ++row)
    numbers[row] = elimination.is_free(row) ? order++ : -1;
  if (order == stiffness.order) return numbers;
  stiffness = transformed(stiffness, elimination, numbers, order);
  mass = transformed(mass, elimination, numbers, order);
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    const Combination sum = elimination.in_free_unknowns(static_cast<int>(row));
    if (sum.empty()) continue;
    numbers[row] = sum.size() == 1 && std::abs(sum.begin()->second - 1) < 1e-12
                       ? numbers[sum.begin()->first]
                       : tied_unknown;
  }
  return numbers;
}

}  // namespace viaduct::bridge
