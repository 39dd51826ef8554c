// Bringing a bridge's model into agreement with what was measured on it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bridge/decks/deck.hpp"
#include "bridge/identification/modes.hpp"

namespace viaduct::bridge {

/// One mode of the real bridge.
struct MeasuredMode {
  Uncertain frequency_hz;
  std::optional<Uncertain> damping_percent{};  ///< at the limit's amplitude
  std::vector<Uncertain> shape{};              ///< at each sensor, or empty
  std::optional<std::size_t> number{};         ///< the model's mode, if the case says which
  /// The parts of those deviations by which the bridge really changes between passages.
  double frequency_scatter_hz = 0, damping_scatter_percent = 0;
};

/// What `[measured]` gives.
struct Measurements {
  std::string place;
  std::vector<MeasuredMode> modes{};               ///< by rising frequency
  bool is_first_frequency = false;                 ///< the one mode is the model's fundamental
  std::optional<Uncertain> damping_percent{};      ///< in place of those of the modes
  std::vector<std::optional<Location>> sensors{};  ///< the places of the shapes' values
  /// How far a good model may be off: as a share of a higher frequency, or of a shape's largest
  /// value.
  double model_error = 0.05;
  std::vector<Property> fitted{};
};

/// The mean and the standard deviation of an input.
struct Spread {
  double mean = 0, sd = 0;
};

/// An input before and after the calibration.
struct UpdatedInput {
  std::string name;
  Spread before, after;
};

/// A measured mode beside the mean model's.
struct ModeMatch {
  std::optional<std::size_t> mode{};  ///< absent: the model has none like it
  bool is_above_cutoff = false;       ///< so it does not count
  double before_hz = 0, after_hz = 0;
  std::vector<double> shape{};  ///< the model's, scaled to the measured one; empty if it has none
  double assurance = 1;
};

/// What a calibration did, and what it could not explain.
struct Calibration {
  std::vector<ModeMatch> matches{};  ///< of each measured mode
  std::vector<UpdatedInput> updated{};
  std::vector<std::pair<Property, double>> factors{};  ///< that a fit has put on properties
  std::vector<std::string> misfits{};                  ///< each with its likely causes
  std::vector<std::string> warnings{};
  bool doubts_stiffness = false;  ///< it has given stiffness_factor a distribution of its own
  bool replaces_damping = false;  ///< and so a damping that was random
};

/// Random inputs get their posterior, and fixed ones are fitted. `imported` is an imported deck's
/// model. A measurement that no usual bridge of this kind could give is an InputError.
Calibration calibrate(const Measurements& measured, const SharedModel& imported, Study& study);

/// Gives a variant of a study what the calibration has made of that study. What the variant changes
/// stays changed, and so does a damping that it `states`, even if that is the study's. One that is
/// random in other inputs, or states a fitted one, is an InputError.
void inherit_calibration(const Study& before, const Study& after, const Calibration& calibration,
                         const std::function<bool(Property)>& states, Study& variant);

}  // namespace viaduct::bridge
