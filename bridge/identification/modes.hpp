// The modes that measured records show, with their uncertainty.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace viaduct::bridge {

/// A mode is given only if its damping's standard deviation is under this share of the damping.
constexpr double widest_damping_error = 0.15;

/// An estimate and its standard deviation.
struct Uncertain {
  double value = 0, sd = 0;

  /// The true value is above this with a probability of 95 %.
  [[nodiscard]] double lower_bound() const { return value - 1.645 * sd; }
};

/// A mode's damping while its acceleration, at the sensor where it is largest, has one amplitude.
struct DampingPoint {
  double amplitude = 0;
  Uncertain percent;
};

/// What one free decay, or one record's ambient vibration, shows of one mode.
struct ModeObservation {
  Uncertain frequency_hz, damping_percent;
  std::vector<double> shape;  ///< at each sensor, at most 1 in size; NaN where it is not known
  double shape_sd = 0;
  std::vector<DampingPoint> points{};  ///< by falling amplitude
  std::size_t record = 0;
  std::optional<std::size_t> passage{};  ///< absent: ambient vibration
};

/// One mode, from all its observations.
struct IdentifiedMode {
  Uncertain frequency_hz, damping_percent;  ///< of their means
  /// The standard deviations between passages, beyond what their own errors explain.
  double frequency_scatter_hz = 0, damping_scatter_percent = 0;
  std::vector<Uncertain> shape;
  std::vector<ModeObservation> observations;

  /// With the scatter, which a further passage would have too.
  [[nodiscard]] Uncertain frequency_of_a_passage() const {
    return {frequency_hz.value, std::hypot(frequency_hz.sd, frequency_scatter_hz)};
  }
  /// Those that its figures come from. Ambient vibration counts only where no passage shows it.
  [[nodiscard]] std::vector<ModeObservation> counted() const;
};

/// The part of a passage that was taken as its free decay, or why none was.
struct DecayWindow {
  std::size_t record = 0, passage = 0;
  double from_s = 0, to_s = 0;
  std::string refusal{};
};

/// All that a set of records shows.
struct Identification {
  std::vector<std::string> sensors;   ///< of all records, in the order of the shapes
  std::vector<IdentifiedMode> modes;  ///< by rising frequency
  std::vector<DecayWindow> decays;    ///< of each passage
  double ambient_s = 0;               ///< the length of the ambient vibration that was used
  double highest_hz = 0;              ///< up to which modes were sought
};

std::vector<double> values_of(std::span<const Uncertain> shape);
/// The modal assurance criterion over the places that both shapes have: 1 if they are alike, and 0
/// if they are orthogonal.
double assurance(std::span<const double> one, std::span<const double> other);
/// The factor that brings a shape nearest to another.
double fitting_scale(std::span<const double> shape, std::span<const double> target);

}  // namespace viaduct::bridge
