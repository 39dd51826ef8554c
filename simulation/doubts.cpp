// What is odd about a study's mean bridge.
#include "simulation/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simulation/direct_solver.hpp"
#include "simulation/riding.hpp"

namespace viaduct {
namespace {

using Doubts = std::vector<std::string>;

/// A simple span's first mode has half of its mass. Any other's spreads over no less than a span,
/// and no more than the deck.
void doubt_mass(const Study& study, const Dynamics& mean, Doubts& doubts) {
  constexpr double lightest = 500;
  constexpr double heaviest = 300'000;
  const double size = mean.model->amplitudes()[mean.model->fundamental];
  const double whole = 2 * mean.mass / (size * size);
  const double least = whole / mean.structure->length();
  const double most = whole / mean.structure->longest_span();
  if (least < heaviest && most > lightest) return;
  doubts.push_back(fmt::format(
      "the first mode moves the track as if the deck had {:.2g} kg/m; check {}",
      least < heaviest ? most : least,
      study.layout.model == Model::modes
          ? "that modal_mass_kg goes with the scale of the shapes"
          : "the units of its mass, and that the modes kept include one that bends it"));
}

void doubt_frequency(const Study& study, const Dynamics& mean, Doubts& doubts) {
  const double length = code_factors(study, mean).determinant_length;
  const double low = lowest_usual_frequency_hz(length);
  const double high = highest_usual_frequency_hz(length);
  const double hz = mean.first_frequency() / hertz;
  if (hz > low / 2 && hz < 2 * high) return;
  doubts.push_back(fmt::format(
      "the first frequency of {:.3g} Hz is far from the {:.3g} to {:.3g} Hz that are usual for "
      "{:.3g} m; check the units of the stiffness, the mass and the spans",
      hz, low, high, length));
}

void doubt_damping(const Dynamics& mean, Doubts& doubts) {
  const double percent = 100 * mean.damping_ratio;
  if (percent == 0 || percent >= 0.1) return;
  doubts.push_back(fmt::format("the damping is only {:g} %; for a ratio of {:g}, write {:g}",
                               percent, percent, 100 * percent));
}

void doubt_points(const Study& study, const ModalModel& model, Doubts& doubts) {
  double seen = 0;
  for (std::size_t i = model.fundamental; i < model.points.modal.size(); i += model.modes())
    seen = std::max(seen, std::abs(model.points.modal[i]));
  seen /= model.amplitudes()[model.fundamental];
  if (study.analysis.points.empty() || seen >= 0.5) return;
  doubts.push_back(fmt::format(
      "points_m see only {:.0f} % of the first mode, and so miss the deck's peaks; they are in "
      "metres from its start",
      100 * seen));
}

/// EN 1991-2, table 6.4.
void doubt_trains(const Study& study, const Structure& deck, Doubts& doubts) {
  const auto has = [&](std::string_view family) {
    return std::ranges::any_of(study.trains,
                               [=](const Train& train) { return train.name.starts_with(family); });
  };
  if (deck.spans() == 1 && !deck.has_legs() && deck.span(0) < 7 && has("HSLM-A") && !has("HSLM-B"))
    doubts.emplace_back("the code takes HSLM-B for a simple span under 7 m; add it to the trains");
}

void doubt_method(const Study& study, const ModalModel& model, Doubts& doubts) {
  if (study.analysis.method != Method::state_space || !model.tracks.front().ends_move) return;
  doubts.emplace_back(
      "the deck's ends move, so state_space may miss a tenth of the acceleration between its "
      "steps; "
      "confirm it with method = \"modal\"");
}

void doubt_rides(const Study& study, const Dynamics& mean, Doubts& doubts) {
  const bool steps_down = std::ranges::any_of(mean.model->tracks, &Track::ends_move);
  if (study.analysis.method == Method::direct && study.has_vehicles() && steps_down &&
      !study.way.layer) {
    doubts.emplace_back(
        "wheels drop onto the deck's moving ends with no rail to lead them, which overstates their "
        "unloading; set layer = true in [track]");
  }
  for (const Train& train : study.trains) {
    if (!train.rides() || study.solver) continue;
    const double missing = Riding(study, mean, train).missing_approach();
    if (missing < 1) continue;
    doubts.push_back(
        fmt::format("the profile starts {:.0f} m too late for {} to settle, so it starts at rest "
                    "on its first point",
                    missing, train.name));
  }
}

}  // namespace

std::vector<std::string> doubts_about(const Study& study, const Dynamics& mean) {
  if (study.analysis.method == Method::direct) direct_time_step(study, mean);
  Doubts doubts;
  doubt_mass(study, mean, doubts);
  doubt_frequency(study, mean, doubts);
  doubt_damping(mean, doubts);
  doubt_points(study, *mean.model, doubts);
  doubt_trains(study, *mean.structure, doubts);
  doubt_method(study, *mean.model, doubts);
  doubt_rides(study, mean, doubts);
  return doubts;
}

}  // namespace viaduct
