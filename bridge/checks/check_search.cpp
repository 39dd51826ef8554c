// Searches one bridge's crossings for the worst value of a check, and for its first failure.
#include "bridge/checks/check_search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace viaduct::bridge {
namespace {

constexpr int effect_halvings = 3;

double peak_for(Rule rule, const CurvePoint& point) {
  const Quantity peak = definition_of(rule).peak;
  if (peak == Quantity::acceleration) return point.acceleration;
  if (peak == Quantity::displacement) return point.displacement;
  return !point.details || point.failed() ? 0 : *point.details.*definition_of(peak).value;
}

/// The largest relative difference between a sample's static axle loads and the mean train's.
double load_scatter(const Train& mean, const BridgeSample& bridge) {
  if (!mean.rides()) return 0;
  const Train own = train_of_vehicles({}, mean.vehicles, *bridge.properties);
  double most = 0;
  for (std::size_t i = 0; i < own.loads.size(); ++i)
    most = std::max(most, std::abs(own.loads[i] / mean.loads[i] - 1));
  return most;
}

Check check_effect(const CheckEvaluator& evaluator, EffectBounds& bounds, Rule rule,
                   const Extreme& most) {
  if (!definition_of(rule).is_over_static) return evaluator.of_effect(rule, most, 0);
  return evaluator.of_effect(
      rule, most, bounds.bound(evaluator.bridge(), most.crossing.train, most.effect).size);
}

/// A crossing that may raise the best so far, or the speeds on both sides of one.
struct Candidate {
  double bound;
  const CurvePoint* point;
  double speed_kmh;
  double gap_below, gap_above;  ///< to the next speeds that are candidates
  double resonance_peak;        ///< the most that a resonance peak in those adds to its utilisation
  double ceiling = HUGE_VAL;    ///< of its own utilisation, once it is swept or examined
};

/// What a crossing's utilisation, and a resonance peak beside it, may bring to a search. Such a
/// peak is sought only where it may be notable.
double within_search(double utilisation, double resonance_peak) {
  return utilisation + resonance_peak > notable_utilisation ? utilisation + resonance_peak
                                                            : utilisation;
}

/// Whether refinement added a point that has a higher neighbour in both of its peaks.
bool is_on_a_flank(std::span<const CurvePoint> points, std::size_t i) {
  if (!points[i].is_refined || points[i].is_examined() || i == 0 || i + 1 == points.size())
    return false;
  const auto is_lower = [&](float CurvePoint::*peak) {
    return points[i].*peak < std::max(points[i - 1].*peak, points[i + 1].*peak);
  };
  return is_lower(&CurvePoint::acceleration) && is_lower(&CurvePoint::displacement);
}

/// The share of a speed under which a gap is not halved. Low damping makes the peaks narrow.
double narrowest_gap(const BridgeSample& bridge) {
  return std::clamp(bridge.damping_ratio / 5, 2e-4, 1e-3);
}

/// Each candidate again, and the middle of each gap beside it, by rising speed. Halving a gap
/// quarters what a resonance peak in it can add.
std::vector<Candidate> halve_gaps(std::span<const Candidate> candidates, double narrowest) {
  std::vector<Candidate> halved;
  for (const Candidate& one : candidates) {
    for (const double step : {-one.gap_below / 2, one.gap_above / 2}) {
      if (std::abs(step) < narrowest * one.speed_kmh / 2) continue;
      halved.push_back({one.bound, one.point, one.speed_kmh + step, std::abs(step), std::abs(step),
                        one.resonance_peak / 4});
    }
    halved.push_back({one.bound, one.point, one.speed_kmh, one.gap_below / 2, one.gap_above / 2,
                      one.resonance_peak / 4, one.ceiling});
  }
  std::ranges::stable_sort(halved, {}, &Candidate::speed_kmh);
  std::vector<Candidate> distinct;
  for (const Candidate& one : halved) {
    if (distinct.empty() || one.speed_kmh > distinct.back().speed_kmh + 1e-9)
      distinct.push_back(one);
    Candidate& kept = distinct.back();
    kept.bound = std::max(kept.bound, one.bound);
    kept.resonance_peak = std::max(kept.resonance_peak, one.resonance_peak);
  }
  return distinct;
}

}  // namespace

/// One check under one train: a bound on its utilisation at and around each point of the curve.
class CheckSearch::Measure {
 public:
  /// With no train, it bounds an effect under all.
  Measure(CheckSearch& search, Rule rule, std::optional<int> train)
      : search_(&search),
        rule_(rule),
        train_(train.value_or(0)),
        is_of_all_(!train),
        is_peak_(search.evaluator_.source_of(rule) == CheckInput::peaks) {
    const BridgeSample& bridge = *search.bridge_;
    const Crossing at_a_crawl{bridge.sample, train_, 0};
    if (is_peak_) {
      unit_ = search.evaluator_.of_peak(rule, 1, at_a_crawl).utilisation();
      return;
    }
    const Effect effect = read_ = search.evaluator_.effect_of(rule);
    effect_ = search.bounds_->bound(bridge, train, effect);
    if (definition_of(rule).bound != Bound::uplift)
      unit_ = check_effect(search.evaluator_, *search.bounds_, rule, {effect, 1, {}, at_a_crawl})
                  .utilisation();
    // Damping forces are at most 2 zeta of the others, and the rest covers the steps.
    slack_ = 0.03 + 2 * (bridge.damping_ratio + std::ranges::max(bridge.model->extra_damping));
    if (search.others_) slack_ = slack_ / 2 - 0.005;  // the modes' envelopes hold the rest
    load_scatter_ = load_scatter(search.study_->trains[train_], bridge);
    if (search.study_->analysis.refine_speeds) unseen_ = 1 / min_share_seen - 1;
  }

  [[nodiscard]] Rule rule() const { return rule_; }
  [[nodiscard]] bool is_peak() const { return is_peak_; }

  [[nodiscard]] Check check(const CurvePoint& point) const {
    if (!is_peak_) return search_->examined(rule_, train_, point.speed_kmh, point);
    return search_->evaluator_.of_peak(rule_, peak_for(rule_, point),
                                       {search_->bridge_->sample, train_, point.speed_kmh});
  }

  [[nodiscard]] double bound(const CurvePoint& point) const {
    if (is_peak_) return unit_ * peak_for(rule_, point);
    return capped(within_search(at_speed(point), resonance_peak(point)));
  }

  // A wheel may gain twice as much load as it loses.
  [[nodiscard]] double at_speed(const CurvePoint& point) const {
    if (point.failed()) return 0;
    if (point.is_examined()) return check(point).utilisation();
    const double scatter = load_scatter_ + (point.details ? 2 * point.details->wheel_unloading : 0);
    const double inertia = effect_.per_acceleration * point.bounding_acceleration;
    return unit_ * (effect_.at_rest + (slack_ + scatter) * effect_.size + (1 + slack_) * inertia);
  }

  /// The points that may be above the floor.
  [[nodiscard]] std::vector<Candidate> candidates(std::span<const CurvePoint> points,
                                                  double floor) const {
    std::vector<Candidate> found;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double most = bound(points[i]);
      if (most <= floor || points[i].failed()) continue;
      if (most <= notable_utilisation && is_on_a_flank(points, i)) continue;
      const double speed_kmh = points[i].speed_kmh;
      found.push_back({most, &points[i], speed_kmh, i > 0 ? speed_kmh - points[i - 1].speed_kmh : 0,
                       i + 1 < points.size() ? points[i + 1].speed_kmh - speed_kmh : 0,
                       resonance_peak(points[i])});
    }
    tighten(found, floor);
    return found;
  }

  /// One sweep of the effect bounds many candidates more closely. Their speeds rise.
  void tighten(std::span<Candidate> candidates, double floor) const {
    std::vector<double> speeds_kmh;
    std::vector<double> harmless;  // a crossing that is no higher cannot raise the floor
    for (const Candidate& one : candidates) {
      if (search_->study_->has_plain_peaks() || one.ceiling < HUGE_VAL) continue;
      speeds_kmh.push_back(one.speed_kmh);
      const double most = std::max(floor, notable_utilisation) - one.resonance_peak;
      harmless.push_back(std::max(0.0, std::min(floor, most) / unit_));
    }
    const std::vector<double> close =
        search_->bounds_->close_bounds(*search_->bridge_, train_, read_, speeds_kmh, harmless);
    for (auto next = close.begin(); Candidate & one : candidates) {
      if (next != close.end() && one.ceiling == HUGE_VAL) one.ceiling = unit_ * *next++;
      one.bound = std::min(one.bound, within_search(one.ceiling, one.resonance_peak));
    }
  }

  /// Of a screened bridge: a point whose bounding acceleration bounds the effect between two
  /// speeds.
  [[nodiscard]] CurvePoint bounding_point(double from_kmh, double to_kmh) const {
    const auto [ceiling, table] = *search_->others_;
    const double inertia =
        table->inertia(read_, is_of_all_ ? std::nullopt : std::optional(train_), from_kmh, to_kmh);
    const bool is_tighter = inertia < effect_.per_acceleration * ceiling;
    return {from_kmh, 0,
            0,        is_tighter ? static_cast<float>(inertia / effect_.per_acceleration) : ceiling,
            false,    nullptr};
  }

  [[nodiscard]] double bound_up_to(double speed_kmh) const {
    const std::vector<double>& speeds = search_->study_->speeds_kmh;
    const CurvePoint point = bounding_point(speeds.front(), std::min(speed_kmh, speeds.back()));
    return capped(at_speed(point) + resonance_peak(point));
  }

  [[nodiscard]] bool stays_under(double level, double up_to_kmh) const {
    return bound({0, 0, 0, search_->others_->ceiling, false, nullptr}) <= level ||
           bound_up_to(up_to_kmh) <= level;
  }

  /// What a resonance peak beside the point may add. For the direct method, refinement has found
  /// those peaks already.
  [[nodiscard]] double resonance_peak(const CurvePoint& point) const {
    if (point.is_examined()) return 0;
    return unseen_ * unit_ * effect_.per_acceleration * point.bounding_acceleration;
  }

  [[nodiscard]] double capped(double utilisation) const {
    return definition_of(rule_).bound == Bound::uplift ? std::min(utilisation, lifted_utilisation)
                                                       : utilisation;
  }

 private:
  CheckSearch* search_;
  Rule rule_;
  int train_;
  bool is_of_all_, is_peak_;
  Effect read_{};
  double unit_ = 1;  // the utilisation of a peak, or of an effect, of 1
  EffectBound effect_;
  double slack_ = 0, load_scatter_ = 0, unseen_ = 0;
};

CheckSearch::CheckSearch(const Study& study, const BridgeSample& bridge, int first_train,
                         std::vector<const SpeedCurve*> curves, EffectBounds& bounds,
                         std::optional<Unsimulated> others)
    : study_(&study),
      bridge_(&bridge),
      evaluator_(study, bridge),
      first_train_(first_train),
      curves_(std::move(curves)),
      bounds_(&bounds),
      others_(others) {}

std::span<const CurvePoint> CheckSearch::points_of(const Measure& measure, int train, double level,
                                                   double up_to_kmh) {
  const SpeedCurve* curve = curves_[train - first_train_];
  if (others_ && !measure.is_peak()) {
    if (measure.stays_under(level, up_to_kmh)) return {};
    SpeedCurve& bounds = bounding_curves_[{measure.rule(), train}];
    if (bounds.empty()) {
      for (const double speed_kmh :
           close_speeds(*bridge_, study_->trains[train], study_->speeds_kmh))
        bounds.push_back(measure.bounding_point(speed_kmh, speed_kmh));
    }
    curve = &bounds;
  }
  return {curve->begin(), std::ranges::upper_bound(*curve, up_to_kmh, {}, &CurvePoint::speed_kmh)};
}

// All screened trains are of constant loads, and so have one factor for track defects.
bool CheckSearch::has_rough_bound(Rule rule) const {
  return others_ && evaluator_.source_of(rule) == CheckInput::examination &&
         !definition_of(rule).is_over_static;
}

std::optional<double> CheckSearch::rough_bound(Rule rule, double up_to_kmh) {
  if (!has_rough_bound(rule)) return std::nullopt;
  return Measure(*this, rule, std::nullopt).bound_up_to(up_to_kmh);
}

bool CheckSearch::stays_under(Rule rule, double level, double up_to_kmh) {
  return has_rough_bound(rule) && Measure(*this, rule, std::nullopt).stays_under(level, up_to_kmh);
}

bool CheckSearch::has_no_peak(Rule rule, int train) const {
  return evaluator_.source_of(rule) == CheckInput::peaks &&
         (curves_[train - first_train_]->empty() ||
          (definition_of(rule).is_of_vehicles() && !study_->trains[train].rides()));
}

void CheckSearch::remember(std::span<const Extreme> extremes) {
  for (const Extreme& most : extremes)
    examined_[{most.effect, most.crossing.train, most.crossing.speed_kmh}] = most;
}

Check CheckSearch::examined(Rule rule, int train, double speed_kmh, const CurvePoint& beside) {
  const Effect effect = evaluator_.effect_of(rule);
  const std::tuple key{effect, train, speed_kmh};
  if (!examined_.contains(key)) {
    examined_[key] = beside.is_examined()
                         ? *beside.extreme_of(effect)
                         : bounds_->recovery(*bridge_, train)
                               .examine(*bridge_, {bridge_->sample, train, speed_kmh}, effect);
  }
  return check_effect(evaluator_, *bounds_, rule, examined_[key]);
}

void CheckSearch::raise(Rule rule, int train, std::span<const CurvePoint> points, double& floor,
                        std::optional<Check>& best) {
  const Measure measure(*this, rule, train);
  const auto offer = [&](const Check& check) {
    if (check.utilisation() <= floor) return;
    floor = check.utilisation();
    best = check;
  };
  if (measure.is_peak()) {
    const auto most = std::ranges::max_element(
        points, {}, [&](const CurvePoint& p) { return peak_for(rule, p); });
    if (most != points.end()) offer(measure.check(*most));
    return;
  }
  if (floor < 0 && !points.empty()) {  // a first value spares the sweep most speeds
    const CurvePoint& likeliest = *std::ranges::max_element(
        points, {}, [&](const CurvePoint& point) { return measure.bound(point); });
    if (!likeliest.failed()) offer(measure.check(likeliest));
  }
  // The gaps are halved in rounds, so that one sweep bounds all the new speeds.
  std::vector<Candidate> candidates = measure.candidates(points, floor);
  for (int halvings = 0; !candidates.empty(); ++halvings) {
    std::ranges::stable_sort(candidates, std::greater(),
                             [](const Candidate& one) { return std::min(one.bound, one.ceiling); });
    for (Candidate& one : candidates) {
      if (std::min(one.bound, one.ceiling) <= floor) continue;
      const Check check = examined(rule, train, one.speed_kmh, *one.point);
      offer(check);
      one.ceiling = check.utilisation();
      one.bound = measure.capped(one.ceiling + one.resonance_peak);
    }
    if (halvings == effect_halvings) return;
    std::erase_if(candidates, [&](const Candidate& one) {
      return one.resonance_peak == 0 ||
             measure.capped(one.bound) <= std::max(floor, notable_utilisation);
    });
    candidates = halve_gaps(candidates, narrowest_gap(*bridge_));
    measure.tighten(candidates, floor);
  }
}

// The train with the highest bound goes first, and so spares the others most.
std::optional<Check> CheckSearch::highest(Rule rule, double floor, double up_to_kmh) {
  std::optional<Check> best;
  if (evaluator_.source_of(rule) == CheckInput::deck) {
    best = evaluator_.of_deck(rule);
    return best->utilisation() > floor ? best : std::nullopt;
  }
  if (stays_under(rule, floor, up_to_kmh)) return best;
  std::vector<std::pair<double, int>> order;
  for (int train = first_train_; train < end_train(); ++train) {
    if (has_no_peak(rule, train)) continue;
    const Measure measure(*this, rule, train);
    double bound = 0;
    for (const CurvePoint& point : points_of(measure, train, floor, up_to_kmh))
      bound = std::max(bound, measure.bound(point));
    if (bound > floor) order.emplace_back(-bound, train);
  }
  std::ranges::sort(order);
  for (const auto& [negated_bound, train] : order) {
    if (-negated_bound > floor)
      raise(rule, train, points_of(Measure(*this, rule, train), train, floor, up_to_kmh), floor,
            best);
  }
  return best;
}

FirstFailingSpeed CheckSearch::first_above(Rule rule, double level, int train, double before_kmh) {
  if (has_no_peak(rule, train)) return {};
  const Measure measure(*this, rule, train);
  const std::span<const CurvePoint> curve = points_of(measure, train, level);
  // The first point from that speed on is needed too, since the failure may lie just below it.
  auto end = std::ranges::lower_bound(curve, before_kmh, {}, &CurvePoint::speed_kmh);
  if (end != curve.end()) ++end;
  auto failing = std::find_if(curve.begin(), end, [&](const CurvePoint& point) {
    return !point.failed() && measure.bound(point) > level &&
           measure.check(point).utilisation() > level;
  });
  double failed_kmh = failing == end ? any_speed : failing->speed_kmh;
  while (!measure.is_peak()) {
    std::optional<Check> resonance_peak;
    double floor = level;
    raise(rule, train, {curve.begin(), failing}, floor, resonance_peak);
    if (!resonance_peak) break;
    failed_kmh = resonance_peak->crossing.speed_kmh;
    failing = std::ranges::lower_bound(curve, failed_kmh, {}, &CurvePoint::speed_kmh);
  }
  if (failed_kmh == any_speed) return {};
  return {failing == curve.begin() ? 0 : failing[-1].speed_kmh, failed_kmh};
}

// A faster line allows less twist, also under its slower trains. So each step down of the limit has
// a search of its own.
FirstFailingSpeed CheckSearch::first_failure(Rule rule, double before_kmh,
                                             std::optional<int> only) {
  const std::vector<double>& speeds = study_->speeds_kmh;
  FirstFailingSpeed first;
  if (evaluator_.source_of(rule) == CheckInput::deck && !highest(rule, 1)) return first;
  for (auto from = speeds.begin(); from != speeds.end();) {
    const double level = evaluator_.allowance_at(rule, *from);
    FirstFailingSpeed own;
    if (evaluator_.source_of(rule) == CheckInput::deck) {
      if (highest(rule, level)) own = {0, speeds.front()};
    } else if (!stays_under(rule, level, before_kmh)) {
      for (int train = only.value_or(first_train_); train <= only.value_or(end_train() - 1);
           ++train)
        own.lower_to(first_above(rule, level, train, std::min(before_kmh, own.failed_kmh)));
    }
    first.lower_to({std::max(own.passed_kmh, from == speeds.begin() ? 0 : from[-1]),
                    std::max(own.failed_kmh, *from)});
    from = std::partition_point(from, speeds.end(), [&](double speed_kmh) {
      return evaluator_.allowance_at(rule, speed_kmh) == level;
    });
  }
  return first;
}

FirstFailingSpeed CheckSearch::first_unsolved(std::optional<int> only) const {
  FirstFailingSpeed first;
  for (const SpeedCurve* curve :
       only ? std::span(curves_).subspan(*only - first_train_, 1) : std::span(curves_)) {
    if (curve->empty() || !curve->front().details) continue;
    const auto failed = std::ranges::find_if(*curve, &CurvePoint::failed);
    if (failed != curve->end())
      first.lower_to({failed == curve->begin() ? 0 : failed[-1].speed_kmh, failed->speed_kmh});
  }
  return first;
}

// Refinement has closed in only on the first failure, so a later resonance peak that is near the
// limit counts as failing.
std::vector<SpeedBand> CheckSearch::failing_bands(Rule rule, int train, SpeedBand window) {
  if (evaluator_.source_of(rule) == CheckInput::deck) {
    const double passed_kmh = first_failure(rule, any_speed).passed_kmh;
    if (passed_kmh == any_speed) return {};
    return {{passed_kmh, any_speed}};
  }
  if (has_no_peak(rule, train) || stays_under(rule, 1, window.to_kmh)) return {};
  const Measure measure(*this, rule, train);
  if (measure.is_peak() && others_)
    return others_->table->bands_above(1 / evaluator_.of_peak(rule, 1, {}).utilisation(), train,
                                       window);
  const std::span<const CurvePoint> all = points_of(measure, train, 1);
  auto first = std::ranges::upper_bound(all, window.from_kmh, {}, &CurvePoint::speed_kmh);
  auto end = std::ranges::lower_bound(all, window.to_kmh, {}, &CurvePoint::speed_kmh);
  const std::span points(first - (first != all.begin() ? 1 : 0), end + (end != all.end() ? 1 : 0));
  std::vector<SpeedBand> bands;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const CurvePoint& below = points[i - (i > 0 ? 1 : 0)];
    const CurvePoint& above = points[std::min(i + 1, points.size() - 1)];
    const double own = measure.is_peak() ? measure.bound(points[i]) : 0;
    if (points[i].failed() || own > 1 ||
        (own > min_share_seen && own >= std::max(measure.bound(below), measure.bound(above))))
      bands.push_back({below.speed_kmh, above.speed_kmh});
  }
  if (measure.is_peak()) return bands;
  for (const Candidate& one : measure.candidates(points, 1)) {
    if (one.bound > 1)
      bands.push_back({one.speed_kmh - one.gap_below, one.speed_kmh + one.gap_above});
  }
  return bands;
}

AccelerationCurve CheckSearch::curve_of(int train) const {
  if (others_) return curve_from(*others_->table, *study_, train);
  AccelerationCurve curve{{study_->speeds_kmh.front(), study_->speeds_kmh.back()}};
  const SpeedCurve& points = *curves_[train - first_train_];
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto halfway_to = [&](std::size_t other) {
      return std::midpoint(points[i].speed_kmh,
                           points[std::min(other, points.size() - 1)].speed_kmh);
    };
    curve.raise({halfway_to(i - (i > 0 ? 1 : 0)), halfway_to(i + 1)}, points[i].acceleration);
  }
  return curve;
}

AccelerationCurve curve_from(TableSearch& table, const Study& study, int train) {
  AccelerationCurve curve{{study.speeds_kmh.front(), study.speeds_kmh.back()}};
  for (const auto& [band, peak] : table.accelerations(train, study.simulates_curves))
    curve.raise(band, peak);
  return curve;
}

void add_examined(const CheckEvaluator& evaluator, EffectBounds& bounds,
                  std::span<const Extreme> extremes, Examination& examination) {
  for (const Rule rule : all_rules()) {
    if (definition_of(rule).required || definition_of(rule).source != CheckInput::examination)
      continue;
    const auto most = std::ranges::find(extremes, evaluator.effect_of(rule), &Extreme::effect);
    if (most != extremes.end())
      examination.checks.offer(check_effect(evaluator, bounds, rule, *most));
  }
  std::ranges::copy_if(extremes, std::back_inserter(examination.extremes), is_tabulated,
                       &Extreme::effect);
}

}  // namespace viaduct::bridge
