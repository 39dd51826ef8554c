// Searches one bridge's crossings for the worst value of a check, and for its first failure.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/checks/refinement.hpp"
#include "bridge/checks/task_result.hpp"
#include "bridge/screening/table_search.hpp"
#include "bridge/solvers/effect_bounds.hpp"

namespace viaduct::bridge {

/// The speeds on both sides of a first failure. With none, both are `any_speed`.
struct FirstFailingSpeed {
  double passed_kmh = any_speed, failed_kmh = any_speed;

  void lower_to(FirstFailingSpeed other) {
    *this = {std::min(passed_kmh, other.passed_kmh), std::min(failed_kmh, other.failed_kmh)};
  }
};

/// Adds an examined crossing's effects, and those of its checks that fail no bridge.
void add_examined(const CheckEvaluator& evaluator, EffectBounds& bounds,
                  std::span<const Extreme> extremes, Examination& examination);

/// What screening knows of the crossings that it did not simulate.
struct Unsimulated {
  float ceiling;  ///< no acceleration of the deck is higher
  TableSearch* table;
};

/// Of a screened bridge.
AccelerationCurve curve_from(TableSearch& table, const Study& study, int train);

/// Branch and bound over one bridge's crossings: a crossing is examined only if its bound shows
/// that it could change the answer. Its arguments must outlive it.
class CheckSearch {
 public:
  /// There is a curve for each train from `first_train` on. Those of a screened bridge have only
  /// the crossings that decide its peaks.
  CheckSearch(const Study& study, const BridgeSample& bridge, int first_train,
              std::vector<const SpeedCurve*> curves, EffectBounds& bounds,
              std::optional<Unsimulated> others = {});

  /// At speeds up to the one given, if its utilisation is above `floor`.
  std::optional<Check> highest(Rule rule, double floor, double up_to_kmh = any_speed);

  /// A quick upper bound on the utilisation of a screened bridge's load effect, at speeds up to the
  /// one given. It is absent for any other check or bridge.
  std::optional<double> rough_bound(Rule rule, double up_to_kmh);

  /// Under one train, or under any. Failures from `before_kmh` on need not be found.
  FirstFailingSpeed first_failure(Rule rule, double before_kmh, std::optional<int> only = {});
  /// Of the crossings that did not converge.
  [[nodiscard]] FirstFailingSpeed first_unsolved(std::optional<int> only = {}) const;
  /// The speeds within a window at which a train is not shown to meet a check.
  std::vector<SpeedBand> failing_bands(Rule rule, int train, SpeedBand window);
  /// Of the deck's acceleration.
  [[nodiscard]] AccelerationCurve curve_of(int train) const;

  [[nodiscard]] int first_train() const { return first_train_; }
  [[nodiscard]] int end_train() const { return first_train_ + static_cast<int>(curves_.size()); }

  /// Spares the search a crossing whose effects are known.
  void remember(std::span<const Extreme> extremes);

  [[nodiscard]] const CheckEvaluator& evaluator() const { return evaluator_; }

 private:
  class Measure;

  /// Of a crossing at a point's speed or, unless the direct method solved that, at one beside it.
  Check examined(Rule rule, int train, double speed_kmh, const CurvePoint& beside);
  void raise(Rule rule, int train, std::span<const CurvePoint> points, double& floor,
             std::optional<Check>& best);
  FirstFailingSpeed first_above(Rule rule, double level, int train, double before_kmh);
  /// The points at which a check may be above `level` under a train.
  std::span<const CurvePoint> points_of(const Measure& measure, int train, double level,
                                        double up_to_kmh = any_speed);
  /// Whether that quick bound shows that no crossing is above `level`.
  [[nodiscard]] bool stays_under(Rule rule, double level, double up_to_kmh = any_speed);
  [[nodiscard]] bool has_rough_bound(Rule rule) const;
  [[nodiscard]] bool has_no_peak(Rule rule, int train) const;

  const Study* study_;
  const BridgeSample* bridge_;
  CheckEvaluator evaluator_;
  int first_train_;
  std::vector<const SpeedCurve*> curves_;
  EffectBounds* bounds_;
  std::optional<Unsimulated> others_;
  std::map<std::pair<Rule, int>, SpeedCurve> bounding_curves_;   // of those, by check and train
  std::map<std::tuple<Effect, int, double>, Extreme> examined_;  // by train and speed
};

}  // namespace viaduct::bridge
