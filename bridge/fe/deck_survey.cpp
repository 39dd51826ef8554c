// What a model's modes show of the deck under a track.
#include "bridge/fe/deck_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bridge/decks/imported.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

constexpr double survey_step = 0.1;
constexpr double longest_overhang = 3;  ///< that is found without being told

/// The centre line's deflection at equal steps: each mode's, under a unit force on that mode.
class CentreLine {
 public:
  CentreLine(const LaidTrack& track, Solutions& solutions)
      : step_(track.length() / std::max(8, pieces(track.length(), survey_step))) {
    for (const Solutions::Mode& mode : solutions.modes()) frequencies_.push_back(mode.frequency);
    const SolutionRow stiffnesses =
        std::pow(SolutionRow(frequencies_.data(), frequencies_.size()), 2.0);
    for (int i = 0; i * step_ < track.length() + step_ / 2; ++i) {
      const SolutionRow row = solutions.deflection(track.deflection(track.centre(), i * step_));
      rows_.emplace_back(SolutionRow(std::begin(row), frequencies_.size()) / stiffnesses);
    }
  }

  [[nodiscard]] std::vector<double> flexibilities() const {
    const SolutionRow frequencies(frequencies_.data(), frequencies_.size());
    std::vector<double> all(rows_.size());
    std::ranges::transform(rows_, all.begin(), [&](const SolutionRow& row) {
      return std::pow(row * frequencies, 2.0).sum();
    });
    return all;
  }

  [[nodiscard]] std::vector<double> supports() const {
    std::vector<double> x;
    std::vector<double> values;
    const std::vector<double> flexibilities = this->flexibilities();
    const SolutionRow frequencies(frequencies_.data(), frequencies_.size());
    for (const SolutionRow& row : rows_) {
      x.push_back(step_ * static_cast<double>(x.size()));
      const SolutionRow shape = row * frequencies * frequencies;
      values.insert(values.end(), std::begin(shape), std::end(shape));
    }
    const auto reach = std::min<std::ptrdiff_t>(std::ssize(x) / 5, longest_overhang / step_);
    const double first = x[std::min_element(flexibilities.begin(), flexibilities.begin() + reach) -
                           flexibilities.begin()];
    const double last =
        x.back() - x[std::min_element(flexibilities.rbegin(), flexibilities.rbegin() + reach) -
                     flexibilities.rbegin()];
    std::vector<double> found = inner_supports(frequencies_, interpolate(smooth_knots(x), values));
    std::erase_if(found, [=](double own) { return own < first + 1 || own > last - 1; });
    found.insert(found.begin(), first);
    found.push_back(last);
    return found;
  }

  // Between two simple spans the slope changes by 1.4 times its largest size near there. Between
  // two of six linear elements in a span it changes by half.
  [[nodiscard]] std::vector<Articulation> articulations() const {
    constexpr double least_kink = 0.7, least_jump = 3;
    std::vector<Articulation> found;
    double start = 0;
    double last = -HUGE_VAL;
    for (std::size_t i = 1; i + 2 < rows_.size(); ++i) {
      const std::vector<std::size_t> modes = modes_near(i);
      const auto size_of = [&](const auto& value_of) {
        double sum = 0;
        for (const std::size_t m : modes) sum += std::pow(value_of(m), 2);
        return std::sqrt(sum);
      };
      const auto slope = [&](std::size_t at) {
        return size_of([&](std::size_t m) { return rise(at, m); });
      };
      const double usual = steep_near(i, slope);
      if (!(size_of([&](std::size_t m) { return rise(i + 1, m) - rise(i - 1, m); }) >
            least_kink * usual))
        continue;
      const double x = (static_cast<double>(i) + 0.5) * step_;
      if (x - std::exchange(last, x) > widest_joint) {
        found.emplace_back();
        start = x;
      }
      const double steepest = std::max({slope(i - 1), slope(i), slope(i + 1)});
      found.back() = {std::midpoint(start, x),
                      found.back().is_joint || steepest > least_jump * usual};
    }
    return found;
  }

 private:
  [[nodiscard]] double rise(std::size_t i, std::size_t mode) const {
    return rows_[i + 1][mode] - rows_[i][mode];
  }

  /// The steps that start within so many metres of one.
  [[nodiscard]] std::pair<std::size_t, std::size_t> around(std::size_t i, double reach) const {
    const auto steps = static_cast<std::size_t>(reach / step_);
    return {i - std::min(i, steps), std::min(i + steps + 1, rows_.size() - 1)};
  }

  /// Those that move the track there, up to the cut-off of the lowest. Higher ones may be a
  /// stringer's own.
  [[nodiscard]] std::vector<std::size_t> modes_near(std::size_t i) const {
    constexpr double reach = 3, least_share = 0.05;
    const auto [first, end] = around(i, reach);
    std::vector<double> flexibilities(frequencies_.size());
    for (std::size_t at = first; at < end; ++at) {
      for (std::size_t m = 0; m < flexibilities.size(); ++m)
        flexibilities[m] += std::pow(rows_[at][m] * frequencies_[m], 2);
    }
    const double least = least_share * std::ranges::max(flexibilities);
    std::vector<std::size_t> modes;
    for (std::size_t m = 0; m < flexibilities.size(); ++m) {
      if (!modes.empty() &&
          frequencies_[m] > two_pi * code_cutoff_hz(frequencies_[modes[0]] / two_pi))
        break;
      if (flexibilities[m] > least) modes.push_back(m);
    }
    return modes;
  }

  /// Nearly the largest slope within some metres, which a jump does not raise.
  [[nodiscard]] double steep_near(std::size_t i, const auto& slope) const {
    constexpr double reach = 10;
    const auto [first, end] = around(i, reach);
    std::vector<double> near(end - first);
    for (std::size_t at = first; at < end; ++at) near[at - first] = slope(at);
    const auto steep = near.begin() + 9 * std::ssize(near) / 10;
    std::ranges::nth_element(near, steep);
    return *steep;
  }

  double step_;
  std::vector<double> frequencies_;
  std::vector<SolutionRow> rows_;
};

/// The deck's two overhangs. On a deck with no joint they are all that the spans leave of it.
std::array<double, 2> overhangs_of(const TrackSurvey& survey, const Study& study, double spare) {
  if (study.origins.properties.anywhere(Property::overhang))
    return {study.mean[{Property::overhang, 1}].value_or(0),
            study.mean[{Property::overhang, 2}].value_or(0)};
  const std::array seen{survey.supports.front(), survey.length - survey.supports.back()};
  if (spare < survey_step / 2) return {0, 0};
  if (!survey.articulations.empty() && seen[0] + seen[1] < spare) return seen;
  const double first = std::clamp((spare + seen[0] - seen[1]) / 2, 0.0, spare);
  return {std::min(first, longest_overhang), std::min(spare - first, longest_overhang)};
}

/// Moves each inner support to an articulation near it. Those that are left lie within spans, and
/// more than two in one, or any in a single or short span, are no hinges but the kinks of a coarse
/// mesh or of stringers.
void add_articulations(const TrackSurvey& survey, std::optional<bool> is_continuous,
                       TrackFit& fit) {
  std::vector<Articulation> left =
      is_continuous == true ? std::vector<Articulation>() : survey.articulations;
  std::vector<double>& marks = fit.marks;
  const auto count_in = [&](std::size_t span) {
    return std::ranges::count_if(left, [&](const Articulation& own) {
      return own.x > marks[span] + 1 && own.x < marks[span + 1] - 1;
    });
  };
  for (std::size_t i = 2; i + 2 < marks.size(); ++i) {
    const double reach = 0.1 * std::min(marks[i] - marks[i - 1], marks[i + 1] - marks[i]);
    const auto nearest = std::ranges::min_element(
        left, {}, [&](const Articulation& own) { return std::abs(own.x - marks[i]); });
    const bool is_near = nearest != left.end() && std::abs(nearest->x - marks[i]) < reach;
    if (is_near) {
      marks[i] = nearest->x;
      left.erase(nearest);
    }
    if (is_near || is_continuous == false) fit.articulations.push_back({marks[i], true});
  }
  for (std::size_t span = 1; span + 2 < marks.size(); ++span) {
    constexpr double shortest_with_a_hinge = 10;
    if (count_in(span) > 2 || marks.size() == 4 ||
        marks[span + 1] - marks[span] < shortest_with_a_hinge)
      continue;
    std::ranges::copy_if(left, std::back_inserter(fit.articulations), [&](const Articulation& own) {
      return own.x > marks[span] + 1 && own.x < marks[span + 1] - 1;
    });
  }
  std::ranges::sort(fit.articulations, {}, &Articulation::x);
}

/// A span that is taken too long is allowed too much deflection, and one too short too much
/// damping. An end beyond a joint is no part of the deck, and would hide its rotation.
std::optional<std::string> unexplained(const TrackSurvey& survey, const TrackFit& fit) {
  const std::vector<double>& marks = fit.marks;
  for (const double x : std::span(survey.supports).subspan(1, survey.supports.size() - 2)) {
    const auto after = std::upper_bound(marks.begin() + 2, marks.end() - 2, x);
    if (std::min(x - after[-1], *after - x) > 0.1 * (*after - after[-1]))
      return fmt::format("a support at x = {:.3g} m, where spans_m has none; correct it", x);
  }
  const auto at = [&](double x) {
    return survey.flexibilities[std::lround(std::clamp(x / survey.length, 0.0, 1.0) *
                                            static_cast<double>(survey.flexibilities.size() - 1))];
  };
  for (std::size_t i = 2; i + 2 < marks.size(); ++i) {
    if (at(marks[i]) > 0.7 * std::max(at(std::midpoint(marks[i - 1], marks[i])),
                                      at(std::midpoint(marks[i], marks[i + 1]))))
      return fmt::format("no support at x = {:.3g} m, where spans_m has one; correct it", marks[i]);
  }
  for (const auto [x, is_joint] : survey.articulations) {
    if (x > 0.5 && x < survey.length - 0.5 && (x < marks[1] + 1 || x > marks.end()[-2] - 1) &&
        std::ranges::count(fit.articulations, x, &Articulation::x) == 0 &&
        survey.articulations.size() < 3 * marks.size())
      return fmt::format(
          "a joint at x = {:.3g} m, near the deck's end; leave the part beyond it out of the saved "
          "mesh",
          x);
  }
  return std::nullopt;
}

}  // namespace

NodeTest still_nodes(const PlacedMesh& placed, Solutions solutions) {
  constexpr double still_share = 0.02;
  constexpr int places = 200;
  double largest = 0;
  for (const LaidTrack& track : placed.tracks) {
    for (int i = 0; i < places; ++i) {
      for (const NodeShare& share : track.deflection(track.centre(), track.length() * i / places))
        largest = std::max(largest, solutions.flexibility(share.node));
    }
  }
  return [=, own = std::move(solutions)](fe::Node node) {
    return own.flexibility(node) < still_share * still_share * largest;
  };
}

TrackSurvey survey_of(const LaidTrack& track, Solutions& solutions) {
  const CentreLine line(track, solutions);
  return {track.length(), line.supports(), line.articulations(), line.flexibilities()};
}

std::vector<double> TrackSurvey::spans() const {
  std::vector<double> lengths;
  for (std::size_t i = 1; i < supports.size(); ++i) {
    const DeckPart part{supports[i - 1], supports[i]};
    const auto is_within = [=](const Articulation& own) { return part.holds(own.x); };
    if (supports.size() == 2 || part.to - part.from > longest_overhang ||
        std::ranges::none_of(articulations, is_within))
      lengths.push_back(std::round(100 * (part.to - part.from)) / 100);
  }
  return lengths;
}

TrackFit fit_of(const TrackSurvey& survey, const Study& study, std::optional<bool> is_continuous,
                double length_ratio) {
  const std::vector<double>& given = study.layout.ends_and_supports;
  const double spans = given.end()[-2] - given[1];
  const auto [first, last] = overhangs_of(survey, study, survey.length - length_ratio * spans);
  TrackFit fit{{0}, {}, {}};
  for (const double x : std::span(given).subspan(1, given.size() - 2))
    fit.marks.push_back(std::lerp(first, survey.length - last, (x - given[1]) / spans));
  fit.marks.push_back(survey.length);
  add_articulations(survey, is_continuous, fit);
  fit.misfit = unexplained(survey, fit);
  return fit;
}

}  // namespace viaduct::bridge
