// Searches one bridge's crossings for the worst value of a check, and for its first failure.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/checks/refinement.hpp"
#include "bridge/checks/task_result.hpp"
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

/// Branch and bound over one bridge's crossings: a crossing is examined only if its bound shows
/// that it could change the answer. Its arguments must outlive it.
class CheckSearch {
 public:
  /// There is a curve for each train from `first_train` on.
  CheckSearch(const Study& study, const BridgeSample& bridge, int first_train,
              std::vector<const SpeedCurve*> curves, EffectBounds& bounds);

  /// At speeds up to the one given, if its utilisation is above `floor`.
  std::optional<Check> highest(Rule rule, double floor, double up_to_kmh = any_speed);

  /// Failures from `before_kmh` on need not be found.
  FirstFailingSpeed first_failure(Rule rule, double before_kmh);
  /// Of the crossings that did not converge.
  [[nodiscard]] FirstFailingSpeed first_unsolved() const;

  [[nodiscard]] const CheckEvaluator& evaluator() const { return evaluator_; }

 private:
  class Measure;

  /// Of a crossing at a point's speed or, unless the direct method solved that, at one beside it.
  Check examined(Rule rule, int train, double speed_kmh, const CurvePoint& beside);
  void raise(Rule rule, int train, std::span<const CurvePoint> points, double& floor,
             std::optional<Check>& best);
  FirstFailingSpeed first_above(Rule rule, double level, int train, double before_kmh);
  [[nodiscard]] std::span<const CurvePoint> points_of(int train, double up_to_kmh) const;
  [[nodiscard]] int end_train() const { return first_train_ + static_cast<int>(curves_.size()); }

  const Study* study_;
  const BridgeSample* bridge_;
  CheckEvaluator evaluator_;
  int first_train_;
  std::vector<const SpeedCurve*> curves_;
  EffectBounds* bounds_;
  std::map<std::tuple<Rule, int, double>, Check> examined_;
};

}  // namespace viaduct::bridge
