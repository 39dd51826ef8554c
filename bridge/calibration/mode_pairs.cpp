// Pairing measured modes with a model's.
//
// The model may be too stiff or too soft as a whole. So each pairing of one low measured mode gives
// a scale, under which the others are paired by their frequencies and shapes. The likeliest wins.
#include "bridge/calibration/mode_pairs.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "bridge/identification/pairing.hpp"

namespace viaduct::bridge {
namespace {

/// Keeps a shape's values above 0, as a response surface of logarithms needs them.
constexpr double shape_offset = 3;

}  // namespace

// A mode that hardly moves the sensors cannot be the one that they saw.
double ModePairs::shape_distance(std::size_t measured, std::size_t mode) const {
  constexpr double least_assurance = 0.6, least_share = 0.03;
  const std::vector<double> shape = values_of(measured_->modes[measured].shape);
  const std::vector<double>& own = probe_->reference()[mode].at_sensors;
  if (shape.empty() || std::ranges::all_of(own, [](double value) { return std::isnan(value); }))
    return mode < probe_->fundamental() ? 0.7 : 0;
  if (std::ranges::none_of(own, [](double value) { return std::abs(value) > least_share; }))
    return HUGE_VAL;
  return (1 - assurance(shape, own)) / (1 - least_assurance);
}

// The cost is minus twice the logarithm of a rough probability.
ModePairs::Choice ModePairs::choice_from(std::size_t measured, std::size_t mode) const {
  constexpr double widest_shift = 0.3, of_no_partner = 9, of_a_missed_fundamental = 3;
  const std::vector<MeasuredMode>& modes = measured_->modes;
  const std::vector<ProbedMode>& own = probe_->reference();
  Choice choice{{}, modes[measured].frequency_hz.value / own[mode].hz};
  const auto distance = [&](std::size_t one, std::size_t other) {
    if (one == measured || other == mode) return one == measured && other == mode ? 0 : HUGE_VAL;
    if (modes[one].number) return modes[one].number == other ? 0 : HUGE_VAL;
    return std::hypot(
        std::log(modes[one].frequency_hz.value / (choice.scale * own[other].hz)) / widest_shift,
        shape_distance(one, other));
  };
  choice.partners = nearest_pairs(modes.size(), own.size(), distance);
  choice.cost =
      std::pow(2 * std::log(choice.scale) / stiffness_doubt, 2) +
      of_no_partner * std::pow(modes[measured].number ? 0 : shape_distance(measured, mode), 2);
  if (std::ranges::count(choice.partners, probe_->fundamental()) == 0)
    choice.cost += of_a_missed_fundamental;
  for (std::size_t one = 0; one < modes.size(); ++one)
    choice.cost += of_no_partner *
                   (choice.partners[one] ? std::pow(distance(one, *choice.partners[one]), 2) : 1);
  return choice;
}

ModePairs::ModePairs(const Measurements& measured, ModeProbe& probe)
    : measured_(&measured), probe_(&probe) {
  constexpr std::size_t low_modes = 3;
  constexpr double about_as_likely = 3, clearly_softer = 0.95;
  const std::size_t count = probe.reference().size();
  std::vector<Choice> choices;
  for (std::size_t one = 0; one < std::min(low_modes, measured.modes.size()); ++one) {
    const std::optional<std::size_t> given =
        measured.is_first_frequency ? probe.fundamental() : measured.modes[one].number;
    if (given >= count)
      throw InputError("{}: the model has only {} modes; lower that mode's number, or raise modes",
                       measured.place, count);
    for (std::size_t mode = given.value_or(0); mode < (given ? *given + 1 : count); ++mode)
      choices.push_back(choice_from(one, mode));
  }
  std::ranges::stable_sort(choices, {}, &Choice::cost);
  const Choice& best = choices.front();
  partners_ = best.partners;
  leading_ =
      std::ranges::find_if(partners_, &std::optional<std::size_t>::has_value) - partners_.begin();
  for (const Choice& other : choices) {
    if (!rival_ && other.cost < best.cost + about_as_likely &&
        other.scale < clearly_softer * best.scale &&
        other.partners[leading_] != partners_[leading_])
      rival_ = other.partners[leading_];
  }
}

void ModePairs::for_each_reading(const auto& on_frequency, const auto& on_shape) const {
  for (std::size_t one = 0; one < partners_.size(); ++one) {
    if (!partners_[one]) continue;
    const MeasuredMode& mode = measured_->modes[one];
    if (one != leading_) on_frequency(mode, *partners_[one]);
    for (std::size_t sensor = 0; sensor < mode.shape.size(); ++sensor) {
      if (measured_->sensors[sensor] && !std::isnan(mode.shape[sensor].value))
        on_shape(mode, *partners_[one], sensor);
    }
  }
}

std::vector<Measurement> ModePairs::further_readings() const {
  std::vector<Measurement> readings;
  const double error = measured_->model_error;
  for_each_reading(
      [&](const MeasuredMode& mode, std::size_t) {
        const auto [hz, sd] = mode.frequency_hz;
        readings.push_back({hz, std::hypot(sd, error * hz)});
      },
      [&](const MeasuredMode& mode, std::size_t, std::size_t sensor) {
        readings.push_back(
            {shape_offset + mode.shape[sensor].value, std::hypot(mode.shape[sensor].sd, error)});
      });
  return readings;
}

std::vector<double> ModePairs::predictions(std::span<const ProbedMode> modes) const {
  std::vector<double> values;
  for_each_reading([&](const MeasuredMode&, std::size_t own) { values.push_back(modes[own].hz); },
                   [&](const MeasuredMode& mode, std::size_t own, std::size_t sensor) {
                     const std::vector<double>& shape = modes[own].at_sensors;
                     values.push_back(shape_offset +
                                      fitting_scale(shape, values_of(mode.shape)) * shape[sensor]);
                   });
  return values;
}

}  // namespace viaduct::bridge
