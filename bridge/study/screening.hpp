// Finds what decides each sample's results, and simulates only that.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "bridge/checks/check_search.hpp"
#include "bridge/screening/table_search.hpp"

namespace viaduct::bridge {

/// Whether a study's crossings can be screened: it is of constant loads on a linear deck, it seeks
/// the peaks between its speeds, and each check of a sweep's peaks is a fixed limit on
/// acceleration.
bool can_screen(const Study& study);

/// What is wanted of a screened bridge, beside its first failure.
enum class Sought {
  peaks,    ///< its largest displacement and acceleration
  margin,   ///< its largest acceleration, and that at the speeds before it fails
  failure,  ///< nothing more, so one that is far from its limits is not simulated at all
  speed,    ///< nothing more, but it is a sample, which the verdict's checks judge too
};

/// Screens the samples and the trials of one study. Its arguments must outlive it.
class Screening {
 public:
  /// Takes a bridge's number, its curves of the simulated crossings, and what bounds the others.
  using Taker =
      std::function<void(std::size_t, const std::vector<const SpeedCurve*>&, Unsimulated)>;

  Screening(const Study& study, ModalSolver& solver) : study_(&study), solver_(&solver) {}

  void screen(std::span<const BridgeSample> bridges, Sought sought, const Taker& take);
  /// Of the bridge's model. It lasts until that of another structure is asked for.
  PeakTable& table_of(const BridgeSample& bridge);
  /// Each train with only its curve, on a bridge that is not screened.
  std::vector<TrainLimit> curves_of(const BridgeSample& bridge);

 private:
  struct Batch;

  TableSearch search_of(const BridgeSample& bridge);
  /// The accelerations above which the bridge fails the verdict, and the limit state.
  [[nodiscard]] std::vector<double> limits_of(const BridgeSample& bridge, bool is_trial) const;
  /// Gives the table's largest acceleration, or a bound on it where that is not sought.
  double add_suspects(const BridgeSample& bridge, TableSearch& search, Batch& batch) const;
  /// The bridges have one structure, and count from `first`.
  void screen_group(std::span<const BridgeSample> bridges, std::size_t first, Batch batch,
                    const Taker& take);

  const Study* study_;
  ModalSolver* solver_;
  std::optional<bool> interpolates_;
  std::vector<Rule> verdict_rules_ = speed_rules(*study_);
  std::shared_ptr<const Structure> structure_;  // whose tables are kept
  std::map<SharedModel, PeakTable> tables_;
};

}  // namespace viaduct::bridge
