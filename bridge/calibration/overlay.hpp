// A measured passage beside the same one as the model computes it.
#pragma once

#include "bridge/calibration/calibration.hpp"
#include "bridge/records/record.hpp"

namespace viaduct::bridge {

/// Two histories of one sensor, with the same times and under the same low-pass filter.
struct Overlay {
  std::string record, sensor, train;
  double speed_kmh = 0;
  double start_s = 0, step_s = 0;
  std::vector<float> measured, computed;
  double track_defects = 1;  ///< the code's factor, which the computed history lacks

  /// The measured history over the computed one, if it has that one's form.
  [[nodiscard]] std::optional<double> size_ratio() const;
  [[nodiscard]] static double peak_of(std::span<const float> history);
};

/// One that shows the passages to be larger than the model allows, or null.
const Overlay* larger_than_model(std::span<const Overlay> overlays, double limit_ms2);
/// One that has the computed form but a small part of its size, or null. Such records could hide a
/// peak over the limit.
const Overlay* far_smaller_than_model(std::span<const Overlay> overlays);

/// Of the strongest few passages whose train and speed are known, each at the placed sensor with
/// its highest peak. `names` are those of the places. The study is the calibrated one.
std::vector<Overlay> overlays_of(const Study& study, const SharedModel& imported,
                                 std::span<const Record> records,
                                 std::span<const std::string> names,
                                 std::span<const std::optional<Location>> places);

}  // namespace viaduct::bridge
