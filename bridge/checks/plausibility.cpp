// What is odd about a study's inputs.
#include "bridge/checks/plausibility.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "bridge/checks/ranges.hpp"
#include "bridge/checks/track_defects.hpp"
#include "bridge/solvers/direct_solver.hpp"
#include "bridge/solvers/interaction_setup.hpp"

namespace viaduct::bridge {
namespace {

using Sentences = std::vector<std::string>;

/// A simple span's first mode has half of its mass. Any other's spreads over no less than a span,
/// and no more than the deck.
void check_mass(const Study& study, const BridgeSample& mean, Sentences& odd) {
  constexpr double lightest = 500;
  constexpr double heaviest = 300'000;
  const double size = mean.model->amplitudes()[mean.model->fundamental];
  const double whole = 2 * mean.mass / (size * size);
  const double least = whole / mean.structure->length();
  const double most = whole / mean.structure->longest_span();
  if (least < heaviest && most > lightest) return;
  odd.push_back(
      fmt::format("the first mode moves the track as if the deck had {:.2g} kg/m; check {}",
                  least < heaviest ? most : least, kind_of(study.layout).mass_advice));
}

/// If the first frequency is more than so many times below or above the code's band.
std::optional<std::string> odd_frequency(const Study& study, const BridgeSample& mean,
                                         double times) {
  const double length = code_factors(study, mean).determinant_length;
  const double low = lowest_usual_frequency_hz(length);
  const double high = highest_usual_frequency_hz(length);
  const double hz = mean.first_frequency() / two_pi;
  if (hz > low / times && hz < times * high) return std::nullopt;
  return fmt::format(
      "the first frequency of {:.3g} Hz is far from the {:.3g} to {:.3g} Hz that are usual for "
      "{:.3g} m; check the units of the stiffness, the mass and the spans",
      hz, low, high, length);
}

/// Clamped ends more than double a frequency, and an imported deck may have them.
double implausible_frequency_factor(const Study& study) {
  return study.layout.portal || study.layout.traits().is_imported ||
                 study.mean.anywhere(Property::rotational_stiffness)
             ? 6
             : 3;
}

/// Each range holds every real case, and shuts out a slip of units on the side that would pass.
void check_ranges(const Study& study, const BridgeSample& mean, Sentences& odd) {
  const auto check = [&](std::string_view key, double value, double least, double most) {
    if (value >= least && value <= most) return;
    odd.push_back(fmt::format("{} is {:g}, where a real case has {} {:g}; check its unit", key,
                              value, value < least ? "at least" : "at most",
                              value < least ? least : most));
  };
  constexpr double any = std::numeric_limits<double>::infinity();
  const Limits& limits = study.limits;
  check("damping_percent", *study.mean[Property::damping], 0, 25);
  for (std::size_t m = 0; mean.model->imported && m < mean.model->modes(); ++m) {
    if (mean.model->extra_damping[m] > 0)
      check(fmt::format("damping_percent of mode {}", m + 1), 100 * mean.damping_of(m), 0, 25);
  }
  check("load_factor", study.mean[Property::load_factor].value_or(1), 0.25, any);
  check("speed_factor", mean.speed_factor, 0.5, any);
  check("acceleration_ms2", limits.acceleration, 0, 10);
  if (study.has_ballast() && limits.acceleration >= direct_fastening_acceleration_limit) {
    odd.push_back(
        fmt::format("acceleration_ms2 = {:g} is for a track with no ballast, but the deck has "
                    "ballast_depth_m; remove one of the two",
                    limits.acceleration));
  }
  for (const auto& [parameter, value] : study.mean.all()) {
    if (parameter.property == Property::ballast_depth) check("ballast_depth_m", value, 0, 3);
  }
  check("ballast_width_m", study.mean[Property::ballast_width].value_or(0), 0,
        15.0 * study.layout.tracks);
  check("span_over_deflection", limits.span_over_deflection, 100, any);
  check("twist_mm", 1000 * limits.twist.value_or(0), 0, 20);
  check("lm71_alpha", limits.lm71_factor, 0.5, any);
  const double length = determinant_length(*mean.structure);
  check("determinant_length_m", limits.determinant_length.value_or(length), 0, 5 * length);
}

void check_axles(const Study& study, Sentences& odd) {
  double largest_share = 0;
  for (const auto& [behind, share] : study.spread.shares())
    largest_share = std::max(largest_share, share);
  for (const Train& train : study.trains) {
    if (const auto reason =
            odd_axles(train, train.rides() || study.spreads_on_deck() ? 1 : largest_share))
      odd.push_back(*reason);
  }
}

void check_points(const Study& study, const ModalModel& model, Sentences& odd) {
  double seen = 0;
  for (std::size_t i = model.fundamental; i < model.points.modal.size(); i += model.modes())
    seen = std::max(seen, std::abs(model.points.modal[i]));
  seen /= model.amplitudes()[model.fundamental];
  if (study.analysis.points.empty() || seen >= 0.5) return;
  odd.push_back(fmt::format(
      "points_m see only {:.0f} % of the first mode, and so miss the deck's peaks; they are in "
      "metres from its start",
      100 * seen));
}

void warn_of_rides(const Study& study, const BridgeSample& mean, Sentences& warnings) {
  const bool steps_down = std::ranges::any_of(mean.model->tracks, &Track::ends_move);
  if (study.capabilities().examines_every_crossing && study.has_vehicles() && steps_down &&
      !study.way.layer) {
    warnings.emplace_back(
        "wheels drop onto the deck's moving ends with no rail to lead them, which overstates their "
        "unloading; set layer = true in [track]");
  }
  for (const Train& train : study.trains) {
    if (!train.rides() || study.solver) continue;
    const double missing = InteractionSetup(study, mean, train).missing_approach();
    if (missing < 1) continue;
    warnings.push_back(
        fmt::format("the profile starts {:.0f} m too late for {} to settle, so it starts at rest "
                    "on its first point",
                    missing, train.name));
  }
}

}  // namespace

std::optional<std::string> odd_axles(const Train& train, double largest_share) {
  constexpr double lightest = 40e3, widest_usual_gap = 100;
  if (const double heaviest = std::ranges::max(train.loads) / largest_share; heaviest < lightest) {
    return fmt::format(
        "the heaviest axle of {} has only {:.3g} kN; check that its loads are not in tonnes",
        train.name, heaviest / 1000);
  }
  const auto is_gap = [](double one, double next) { return next - one > widest_usual_gap; };
  const auto gap = std::ranges::adjacent_find(train.positions, is_gap);
  if (gap == train.positions.end()) return std::nullopt;
  return fmt::format("two axles of {} are {:.0f} m apart; check that its positions are in metres",
                     train.name, gap[1] - gap[0]);
}

std::vector<std::string> implausible_inputs(const Study& study, const BridgeSample& mean) {
  Sentences odd = values_out_of_range(study);
  check_mass(study, mean, odd);
  if (const auto text = odd_frequency(study, mean, implausible_frequency_factor(study)))
    odd.push_back(*text);
  check_ranges(study, mean, odd);
  check_axles(study, odd);
  check_points(study, *mean.model, odd);
  if (const auto text = odd_profile(study)) odd.push_back(*text);
  return odd;
}

std::vector<std::string> input_warnings(const Study& study, const BridgeSample& mean) {
  if (study.capabilities().examines_every_crossing) direct_time_step(study, mean);
  Sentences warnings;
  const auto unusual = odd_frequency(study, mean, 2);
  if (unusual && !odd_frequency(study, mean, implausible_frequency_factor(study)))
    warnings.push_back(*unusual);
  if (const double percent = 100 * mean.damping_ratio; percent > 0 && percent < 0.1) {
    warnings.push_back(fmt::format("the damping is only {:g} %; for a ratio of {:g}, write {:g}",
                                   percent, percent, 100 * percent));
  }
  warn_of_rides(study, mean, warnings);
  return warnings;
}

}  // namespace viaduct::bridge
