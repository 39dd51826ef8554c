// A model's modes as sensors would see them.
#pragma once

#include "bridge/calibration/calibration.hpp"

namespace viaduct::bridge {

/// One mode of a model.
struct ProbedMode {
  double hz = 0;
  std::vector<double> at_sensors;  ///< as a share of its largest value; NaN where none is placed
  std::vector<double> everywhere;
};

/// The row of a model's points that is nearest to a place.
std::size_t nearest_point(const ModalModel& model, Location place);

/// Solves a study's deck with points at the sensors, and with the same number of modes whatever its
/// properties are.
class ModeProbe {
 public:
  ModeProbe(const Study& study, const SharedModel& imported,
            std::vector<std::optional<Location>> sensors);
  ModeProbe(const ModeProbe&) = delete;
  ModeProbe& operator=(const ModeProbe&) = delete;
  ModeProbe(ModeProbe&&) = delete;
  ModeProbe& operator=(ModeProbe&&) = delete;
  ~ModeProbe() = default;

  /// Of the mean bridge, as it was when the probe was made.
  [[nodiscard]] const std::vector<ProbedMode>& reference() const { return reference_; }
  [[nodiscard]] std::size_t fundamental() const { return fundamental_; }
  /// The highest frequency that the study keeps.
  [[nodiscard]] double cutoff_hz() const { return cutoff_hz_; }

  BridgeSample bridge(const Properties& properties) { return deck_->analyse(properties); }
  /// In the order of the reference's modes, each of which is followed by its shape.
  std::vector<ProbedMode> modes(const Properties& properties);

 private:
  [[nodiscard]] std::vector<ProbedMode> modes_of(const BridgeSample& bridge) const;
  void add_points(const ModalModel& model);

  Study study_;
  std::vector<std::optional<Location>> sensors_;
  std::optional<ModalModelCache> deck_;
  std::vector<ProbedMode> reference_;
  std::size_t fundamental_ = 0;
  double cutoff_hz_ = 0;
};

}  // namespace viaduct::bridge
