// Misfits in words.
#include "bridge/calibration/misfits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {
namespace {

std::string without_partner(const Study& study, double hz) {
  return fmt::format("the model has no mode like the measured one at {:.3g} Hz; {}", hz,
                     study.twists()
                         ? "it may come from soft supports, a pier, a neighbouring span or a sway, "
                           "or a sensor may be misplaced"
                         : "it may be torsion, which needs GJ_Nm2 and polar_inertia_kgm2_per_m, or "
                           "come from soft supports, a pier or a neighbouring span");
}

/// An imported deck has none of those keys.
std::string remedy_by(const Study& study, std::string_view keys) {
  return study.layout.traits().is_imported ? "correct the imported model"
                                           : fmt::format("give and fit {}", keys);
}

/// Only then do the supports take all of a low frequency. Beside another key, or with a narrow
/// distribution, they may take none of it.
bool fits_only_supports(const Measurements& measured) {
  return !measured.fitted.empty() && std::ranges::all_of(measured.fitted, [](Property own) {
    return is_among(own, {Property::support_stiffness, Property::soil_modulus});
  });
}

// Give in the supports and shear lower a higher mode most. Restraint raises the first mode most.
std::string off_frequency(const Study& study, double measured_hz, double computed_hz) {
  return fmt::format(
      "the mode at {:.3g} Hz has {:.3g} Hz in the model; {}", measured_hz, computed_hz,
      measured_hz < computed_hz
          ? "the likely causes are soft supports, shear, or restraint at the ends: " +
                remedy_by(study,
                          "support_stiffness_N_per_m, GA_N or rotational_stiffness_Nm_per_rad")
          : "the likely causes are stiffer supports, more torsional stiffness, or a weak part at "
            "midspan");
}

}  // namespace

std::string causes_of_frequency(double ratio) {
  const auto is_near = [=](double slip) { return std::abs(std::log(ratio / slip)) < 0.25; };
  if (is_near(two_pi) || is_near(1 / two_pi))
    return "check that the frequency is in Hz, and not in rad/s";
  if (ratio > 3 || ratio < 0.3)
    return "check the units, the records' rate, and that this is the deck's first mode";
  return ratio > 1 ? "the likely causes are restraint at the ends, a continuous deck, a shorter "
                     "span between the bearings, or less ballast; correct the model, or fit "
                     "rotational_stiffness_Nm_per_rad"
                   : "the likely causes are soft supports, cracks, a longer span, or more ballast; "
                     "correct the model, or fit support_stiffness_N_per_m";
}

std::optional<std::string> unmeasured_girder(const Structure& deck, const Measurements& measured) {
  const std::vector<DeckPart> girders = deck.girders();
  for (const DeckPart girder :
       girders.size() > 1 ? std::span(girders) : std::span<const DeckPart>()) {
    const auto is_on_it = [=](const std::optional<Location>& sensor) {
      return sensor && girder.holds(sensor->x);
    };
    if (std::ranges::none_of(measured.sensors, is_on_it))
      return fmt::format(
          "no sensor is on the girder from {:g} to {:g} m, and the others tell nothing of it; give "
          "the sensors' places on each girder, or give each girder a case of its own",
          girder.from, girder.to);
  }
  return std::nullopt;
}

// Soft supports shake a deck's ends far more than a softer deck does. So where they could explain a
// low frequency, a second mode must speak against them.
std::vector<std::string> mode_misfits(const Study& study, const Measurements& measured,
                                      std::span<const ModeMatch> matches, std::size_t leading,
                                      bool is_softer) {
  constexpr double least_assurance = 0.85, exact = 0.005;
  const bool doubts_supports = is_softer && !fits_only_supports(measured);
  std::vector<std::string> misfits;
  if (doubts_supports &&
      std::ranges::count_if(matches, [](const ModeMatch& own) { return own.mode.has_value(); }) < 2)
    misfits.push_back(fmt::format(
        "{:.3g} Hz is lower than the model's {:.3g}, and one frequency cannot tell a "
        "softer deck from soft supports; "
        "measure a second mode, or {}",
        measured.modes[leading].frequency_hz.value, matches[leading].before_hz,
        remedy_by(study, study.layout.foundation.supports.empty() ? "support_stiffness_N_per_m"
                                                                  : "soil_shear_modulus_Pa")));
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const ModeMatch& match = matches[i];
    const auto [hz, sd] = measured.modes[i].frequency_hz;
    if (match.is_above_cutoff) continue;
    const double deviations = doubts_supports && i != leading && hz < match.after_hz ? 1.5 : 3;
    if (!match.mode) {
      misfits.push_back(without_partner(study, hz));
    } else if (std::abs(hz - match.after_hz) >
               deviations * std::hypot(sd, (i == leading ? exact : measured.model_error) * hz)) {
      misfits.push_back(off_frequency(study, hz, match.after_hz));
    } else if (match.assurance < least_assurance) {
      misfits.push_back(
          fmt::format("the shape at {:.3g} Hz agrees with the model's by only {:.2f}; check each "
                      "sensor's place and sign, the skew "
                      "and the supports",
                      hz, match.assurance));
    }
  }
  return misfits;
}

}  // namespace viaduct::bridge
