// Curves through the rows of a table.
#include "bridge/model/interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace viaduct::bridge {
namespace {

/// The weights of `x`'s values in the slope, at x[at], of the polynomial through them all.
std::vector<double> slope_weights(std::span<const double> x, std::size_t at) {
  std::vector<double> weights(x.size());
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (j == at) continue;
    weights[j] = 1 / (x[j] - x[at]);
    for (std::size_t k = 0; k < x.size(); ++k) {
      if (k != j && k != at) weights[j] *= (x[at] - x[k]) / (x[j] - x[k]);
    }
    weights[at] -= weights[j];
  }
  return weights;
}

/// At each row of a run, those of the polynomial through the five nearest.
std::vector<double> slopes_along(const Knots::Run& run, std::span<const double> all_x,
                                 std::span<const double> values) {
  const std::size_t count = values.size() / all_x.size();
  const std::size_t nearest = std::min(rows_of_a_piece - 1, run.rows.size());
  std::vector<double> x(run.rows.size());
  std::ranges::transform(run.rows, x.begin(), [&](std::size_t row) { return all_x[row]; });
  std::vector<double> slopes(x.size() * count);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::size_t first = std::min(i - std::min(i, nearest / 2), x.size() - nearest);
    for (std::size_t j = first;
         const double weight : slope_weights(std::span(x).subspan(first, nearest), i - first)) {
      for (std::size_t c = 0; c < count; ++c)
        slopes[i * count + c] += weight * values[run.rows[j] * count + c];
      ++j;
    }
  }
  return slopes;
}

/// Rows that nearly coincide, or one row alone.
struct Cluster {
  std::size_t first, last;
};

/// A cluster is under a tenth as wide as the gap on each side of it.
std::vector<Cluster> clusters_of(std::span<const double> x) {
  constexpr std::size_t max_rows = 8;
  const double length = x.back() - x.front();
  std::vector<Cluster> clusters;
  for (std::size_t first = 0; first < x.size(); first = clusters.back().last + 1) {
    Cluster& cluster = clusters.emplace_back(Cluster{first, first});
    const double before = first > 0 ? x[first] - x[first - 1] : length;
    for (std::size_t last = first + 1; last < std::min(first + max_rows, x.size()); ++last) {
      const double after = last + 1 < x.size() ? x[last + 1] - x[last] : length;
      if (x[last] - x[first] <= 0.1 * std::min(before, after) || x[last] == x[last - 1])
        cluster.last = last;
      if (cluster.last != last && x[last] - x[first] > 0.1 * before) break;
    }
  }
  return clusters;
}

/// A table's curves between its clusters, as far as they are large enough to be more than noise.
class Chords {
 public:
  Chords(std::span<const double> x, std::span<const double> values)
      : x_(x), values_(values), sizes_(values.size() / x.size()), clusters(clusters_of(x)) {
    for (std::size_t i = 0; i < values.size(); ++i)
      sizes_[i % sizes_.size()] = std::max(sizes_[i % sizes_.size()], std::abs(values[i]));
    largest_ = std::ranges::max(sizes_);
  }

  /// Whether a cluster's last row differs from its first by more than the slopes beside it give.
  [[nodiscard]] bool jumps_within(std::size_t i) const {
    const std::size_t gaps = clusters.size() - 1;
    return any_curve([&](std::size_t curve) {
      return unexplained(curve, clusters[i], slope(curve, std::max<std::size_t>(i, 1) - 1),
                         slope(curve, std::min(i, gaps - 1)), 0.5) > 2e-3 * sizes_[curve];
    });
  }

  /// The same of the gap after a cluster, which needs more since a wave may be steepest there.
  [[nodiscard]] bool jumps_after(std::size_t i) const {
    return i > 0 && i + 2 < clusters.size() && any_curve([&](std::size_t curve) {
             const Cluster gap{clusters[i].last, clusters[i + 1].first};
             return unexplained(curve, gap, slope(curve, i - 1), slope(curve, i + 1), 1.5) >
                    0.02 * sizes_[curve];
           });
  }

  /// Whether the slope turns at a cluster by far more than at those beside it.
  [[nodiscard]] bool kinks_at(std::size_t i) const {
    return i > 2 && i + 3 < clusters.size() && any_curve([&](std::size_t curve) {
             const auto turn = [&](std::size_t at) {
               return std::abs(slope(curve, at) - slope(curve, at - 1));
             };
             const auto reach = [&](std::size_t at) { return width(at) + width(at - 1); };
             const double beside =
                 std::max(turn(i - 1) / reach(i - 1), turn(i + 1) / reach(i + 1)) * reach(i);
             return (turn(i) - 4 * beside) * std::min(width(i - 1), width(i)) >
                    0.01 * sizes_[curve];
           });
  }

  [[nodiscard]] double width(std::size_t gap) const {
    return x_[clusters[gap + 1].first] - x_[clusters[gap].last];
  }

 private:
  [[nodiscard]] bool any_curve(const auto& holds) const {
    for (std::size_t curve = 0; curve < sizes_.size(); ++curve) {
      if (sizes_[curve] > 0.01 * largest_ && holds(curve)) return true;
    }
    return false;
  }

  [[nodiscard]] double rise(std::size_t curve, Cluster rows) const {
    return values_[rows.last * sizes_.size() + curve] - values_[rows.first * sizes_.size() + curve];
  }

  [[nodiscard]] double slope(std::size_t curve, std::size_t gap) const {
    return rise(curve, {clusters[gap].last, clusters[gap + 1].first}) / width(gap);
  }

  /// The part of a rise that no slope between these two gives, nor one that is steeper by a margin.
  [[nodiscard]] double unexplained(std::size_t curve, Cluster rows, double before, double after,
                                   double margin) const {
    const double length = x_[rows.last] - x_[rows.first];
    const double own = rise(curve, rows);
    const double beyond =
        std::max(own - std::max(before, after) * length, std::min(before, after) * length - own);
    return beyond - margin * std::max(std::abs(before), std::abs(after)) * length;
  }

  std::span<const double> x_, values_;
  std::vector<double> sizes_;
  double largest_ = 0;

 public:
  std::vector<Cluster> clusters;
};

/// Builds the runs from the table's start.
class RunBuilder {
 public:
  explicit RunBuilder(std::span<const double> x) : x_(x) {}

  void add(std::size_t row) {
    if (runs_.empty()) runs_.push_back({{}, x_[row]});
    runs_.back().rows.push_back(row);
    runs_.back().end = x_[row];
  }

  /// Starts a run at this row, which may be the last one's own last. They meet halfway.
  void cut(std::size_t row) {
    if (runs_.back().rows.size() < 2) {
      if (row != runs_.back().rows.back()) add(row);
      return;
    }
    const double joint = runs_.back().end = std::midpoint(runs_.back().end, x_[row]);
    runs_.push_back({{row}, joint});
  }

  [[nodiscard]] std::size_t last_row() const { return runs_.back().rows.back(); }
  std::vector<Knots::Run> take() { return std::move(runs_); }

 private:
  std::span<const double> x_;
  std::vector<Knots::Run> runs_;
};

}  // namespace

std::vector<double> Knots::joints() const {
  std::vector<double> places;
  for (const Run& run : std::span(runs).subspan(1)) places.push_back(run.start);
  return places;
}

Knots smooth_knots(std::vector<double> x) {
  Knots::Run run{std::vector<std::size_t>(x.size()), x.front(), x.back()};
  std::iota(run.rows.begin(), run.rows.end(), 0);
  return {std::move(x), {std::move(run)}};
}

// A steep gap that is too wide for a jump becomes a straight run of its own. At an end of the
// table, the row beyond a jump is off the deck.
Knots find_knots(std::vector<double> x, std::span<const double> values) {
  constexpr double widest_jump = 0.1;
  const Chords chords(x, values);
  const std::size_t last = chords.clusters.size() - 1;
  RunBuilder runs(x);
  runs.add(chords.jumps_within(0) ? chords.clusters[0].last : 0);
  for (std::size_t i = 1; i < last; ++i) {
    const auto [first_row, last_row] = chords.clusters[i];
    const bool jumps = chords.jumps_within(i);
    const std::size_t row = jumps ? first_row : std::midpoint(first_row, last_row);
    const bool is_steep = chords.jumps_after(i - 1);
    const bool is_ramp = is_steep && chords.width(i - 1) > widest_jump;
    if (is_ramp) runs.cut(runs.last_row());
    is_steep && !is_ramp ? runs.cut(row) : runs.add(row);
    if (jumps || is_ramp || chords.kinks_at(i)) runs.cut(jumps ? last_row : row);
  }
  runs.add(chords.jumps_within(last) ? chords.clusters[last].first : x.size() - 1);
  return {x, runs.take()};
}

// Hermite's cubics. Their error falls as the fourth power of the spacing.
Curves interpolate(const Knots& knots, std::span<const double> values) {
  const std::size_t count = values.size() / knots.x.size();
  std::vector<double> breaks{knots.runs.front().start};
  for (const Knots::Run& run : knots.runs) {
    for (std::size_t i = 1; i + 1 < run.rows.size(); ++i) breaks.push_back(knots.x[run.rows[i]]);
    breaks.push_back(run.end);
  }
  Curves curves(count, breaks);
  for (std::size_t piece = 0; const Knots::Run& run : knots.runs) {
    const std::vector<double> slopes = slopes_along(run, knots.x, values);
    for (std::size_t i = 0; i + 1 < run.rows.size(); ++i, ++piece) {
      const double from = knots.x[run.rows[i]];
      const double h = knots.x[run.rows[i + 1]] - from;
      for (std::size_t curve = 0; curve < count; ++curve) {
        const double value = values[run.rows[i] * count + curve];
        const double rise = values[run.rows[i + 1] * count + curve] - value;
        const double left = h * slopes[i * count + curve];
        const double right = h * slopes[(i + 1) * count + curve];
        const Curves::Cubic cubic{value, left, 3 * rise - 2 * left - right,
                                  left + right - 2 * rise};
        curves.add_cubic(
            piece, curve,
            part_of(cubic, (breaks[piece] - from) / h, (breaks[piece + 1] - from) / h));
      }
    }
  }
  return curves;
}

}  // namespace viaduct::bridge
