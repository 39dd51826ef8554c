// Finds what decides each sample's results, and simulates only that.
#include "bridge/study/screening.hpp"

#include <algorithm>

namespace viaduct::bridge {
namespace {

/// The true peak is less than this share above that of the table, or of the crossing that it picks.
constexpr float unconfirmed_share = 0.01F;

/// A study's speed is simulated where it lies between a suspect and its node below, since a first
/// failure counts from such a speed.
void add_speeds_below(const Study& study, std::size_t first, std::vector<Suspect>& suspects) {
  for (std::size_t i = first, end = suspects.size(); i < end; ++i) {
    const Suspect one = suspects[i];
    for (auto speed = std::ranges::upper_bound(study.speeds_kmh, one.below_kmh);
         *speed < one.speed_kmh; ++speed)
      suspects.push_back({one.train, one.route, *speed, one.below_kmh});
  }
}

/// A point with no peaks says that its speed is not the first to fail.
void add_point(const Suspect& suspect, const CurvePoint& point, SpeedCurve& curve) {
  const auto at = [&](double speed_kmh) -> CurvePoint& {
    const auto place = std::ranges::lower_bound(curve, speed_kmh, {}, &CurvePoint::speed_kmh);
    if (place != curve.end() && place->speed_kmh == speed_kmh) return *place;
    return *curve.insert(place, {speed_kmh, 0, 0, 0, false, nullptr});
  };
  if (suspect.below_kmh > 0) at(suspect.below_kmh);
  CurvePoint& kept = at(suspect.speed_kmh);  // perhaps of another route
  kept.displacement = std::max(kept.displacement, point.displacement);
  kept.acceleration = std::max(kept.acceleration, point.acceleration);
  kept.is_refined = true;
}

}  // namespace

bool can_screen(const Study& study) {
  const Analysis& analysis = study.analysis;
  const auto reads_other_peak = [&](const CheckDefinition& check) {
    return check.source == CheckInput::peaks && check.applies(study) &&
           (check.peak != Quantity::acceleration || check.limit_at != nullptr);
  };
  return analysis.screening && analysis.refine_speeds && analysis.may_sweep_on_servers() &&
         !study.has_vehicles() && std::ranges::none_of(check_definitions(), reads_other_peak);
}

/// The crossings to simulate for some bridges.
struct Screening::Batch {
  Sought sought;
  double doubt = 1;  ///< as in `TableSearch::add_first_above`
  std::vector<Suspect> suspects{};

  [[nodiscard]] bool simulates_highest() const {
    return sought == Sought::peaks || sought == Sought::margin;
  }
};

PeakTable& Screening::table_of(const BridgeSample& bridge) {
  if (structure_ != bridge.structure && (!structure_ || *structure_ != *bridge.structure))
    tables_.clear();
  structure_ = bridge.structure;
  return tables_.try_emplace(bridge.model, *study_, *solver_, bridge).first->second;
}

TableSearch Screening::search_of(const BridgeSample& bridge) {
  if (!interpolates_)
    interpolates_ =
        study_->varies(Property::damping) && ModalModelCache(*study_).samples_share_shapes();
  return {*study_, table_of(bridge), bridge, *interpolates_};
}

std::vector<TrainLimit> Screening::curves_of(const BridgeSample& bridge) {
  PeakTable table(*study_, *solver_, bridge);
  TableSearch search(*study_, table, bridge, false);
  std::vector<TrainLimit> trains;
  trains.reserve(study_->trains.size());
  for (int number = 0; const Train& train : study_->trains)
    trains.push_back({.train = train.name, .curve = curve_from(search, *study_, number++)});
  return trains;
}

// Trials may be judged by any one of the checks.
std::vector<double> Screening::limits_of(const BridgeSample& bridge, bool is_trial) const {
  const CheckEvaluator evaluator(*study_, bridge);
  std::vector<double> limits;
  for (const std::vector<Rule>* rules : {&study_->limit_state, &verdict_rules_}) {
    double most = 0;
    for (const Rule rule : *rules) {
      if (definition_of(rule).source == CheckInput::peaks)
        most = std::max(most, evaluator.of_peak(rule, 1, {}).utilisation());
    }
    if (most > 0 && std::ranges::count(limits, 1 / most) == 0) limits.push_back(1 / most);
    if (is_trial) break;
  }
  return limits;
}

double Screening::add_suspects(const BridgeSample& bridge, TableSearch& search,
                               Batch& batch) const {
  const bool is_trial = batch.sought == Sought::margin || batch.sought == Sought::failure;
  std::vector<Suspect>& suspects = batch.suspects;
  const std::vector<double>& speeds = study_->speeds_kmh;
  const Suspect worst = batch.sought == Sought::speed
                            ? Suspect{.peak = Histogram::ceiling}
                            : search.highest(PeakKind::acceleration, speeds.back());
  if (batch.simulates_highest()) suspects.push_back(worst);
  if (batch.sought == Sought::peaks)
    suspects.push_back(search.highest(PeakKind::displacement, speeds.back()));
  for (const double limit : limits_of(bridge, is_trial)) {
    if (worst.peak < (1 - unconfirmed_share) * limit) continue;
    const std::size_t first = suspects.size();
    if (!study_->lists_trains()) search.add_first_above(limit, batch.doubt, {}, suspects);
    for (int train = 0; study_->lists_trains() && train < std::ssize(study_->trains); ++train)
      search.add_first_above(limit, batch.doubt, train, suspects);
    const auto failing =
        std::find_if(suspects.begin() + static_cast<std::ptrdiff_t>(first), suspects.end(),
                     [=](const Suspect& one) { return one.peak > limit; });
    const auto after = failing == suspects.end()
                           ? speeds.begin()
                           : std::ranges::lower_bound(speeds, failing->speed_kmh);
    add_speeds_below(*study_, first, suspects);
    if (batch.sought == Sought::margin && after != speeds.begin())
      suspects.push_back(search.highest(PeakKind::acceleration, after[-1]));
  }
  return worst.peak;
}

// The suspects of many bridges are simulated together, which fills the vectors' lanes. A
// bridge whose simulation contradicts the table is screened again, with more doubt.
void Screening::screen_group(std::span<const BridgeSample> bridges, std::size_t first, Batch batch,
                             const Taker& take) {
  const std::vector<Suspect>& suspects = batch.suspects;
  std::vector<std::size_t> ends;
  std::vector<TableSearch> searches;
  std::vector<double> expected;
  std::map<std::pair<int, int>, std::vector<Lane>> lanes;  // by train and route
  for (std::uint32_t i = 0; i < bridges.size(); ++i) {
    auto index = static_cast<std::uint32_t>(suspects.size());
    expected.push_back(
        add_suspects(bridges[i], searches.emplace_back(search_of(bridges[i])), batch));
    for (; index < suspects.size(); ++index) {
      const Suspect& one = suspects[index];
      if (!one.is_simulated) lanes[{one.train, one.route}].push_back({i, index, one.speed_kmh});
    }
    ends.push_back(suspects.size());
  }
  Peaks peaks;
  peaks.resize(1, suspects.size());
  std::ranges::transform(suspects, peaks.accelerations.begin(),
                         [](const Suspect& one) { return static_cast<float>(one.peak); });
  for (const auto& [strip, own] : lanes)
    solver_->solve(bridges, study_->trains[strip.first], own, peaks,
                   Selection{static_cast<std::size_t>(strip.second)});

  std::vector<SpeedCurve> curves(study_->trains.size());
  std::vector<const SpeedCurve*> of_trains(curves.size());
  std::ranges::transform(curves, of_trains.begin(), [](const SpeedCurve& curve) { return &curve; });
  for (std::size_t i = 0, at = 0; i < bridges.size(); ++i) {
    for (SpeedCurve& curve : curves) curve.clear();
    float most = batch.simulates_highest() ? 0 : static_cast<float>(expected[i]);
    bool is_confirmed = true;
    for (; at < ends[i]; ++at) {
      add_point(suspects[at], curve_point(peaks, at, suspects[at].speed_kmh),
                curves[suspects[at].train]);
      most = std::max(most, peaks.accelerations[at]);
      is_confirmed = is_confirmed && !suspects[at].is_contradicted_by(peaks.accelerations[at]);
    }
    if (!is_confirmed) {
      screen_group(bridges.subspan(i, 1), first + i, {batch.sought, 4 * batch.doubt}, take);
      continue;
    }
    // A case's own points may not see the whole deck's acceleration.
    const float ceiling =
        bridges[i].model->whole_deck ? Histogram::ceiling : (1 + unconfirmed_share) * most;
    take(first + i, of_trains, {ceiling, &searches[i]});
  }
}

void Screening::screen(std::span<const BridgeSample> bridges, Sought sought, const Taker& take) {
  for (auto first = bridges.begin(); first != bridges.end();) {
    const auto end = std::find_if(first, bridges.end(), [&](const BridgeSample& one) {
      return one.structure != first->structure;
    });
    screen_group({first, end}, first - bridges.begin(), {sought}, take);
    first = end;
  }
}

}  // namespace viaduct::bridge
