// A new train beside those that run already.
#include "bridge/study/fleet_comparison.hpp"

#include <algorithm>

#include "bridge/checks/range_search.hpp"
#include "bridge/fatigue/life.hpp"
#include "bridge/study/simulator.hpp"

namespace viaduct::bridge {
namespace {

/// What one train does to the bridge.
struct TrainEffects {
  const FleetTrain* train;
  Profiles profiles;
  std::vector<double> damages{};  ///< of a passage, at each detail
};

double running_speed(const Study& study, const FleetTrain& train) {
  const double of_line = study.line_speed_kmh.value_or(study.highest_line_speed_kmh());
  return std::min(train.speed_kmh.value_or(of_line), of_line);
}

std::vector<Effect> compared_effects(const Study& study, const ModalModel& model) {
  std::vector<Effect> effects = model.all_effects();
  std::erase_if(effects, [&](Effect effect) {
    return effect == Effect::uplift ||
           (effect != Effect::acceleration && effect != Effect::output &&
            !study.sets_against_lm71(effect));
  });
  return effects;
}

/// The direct method gives the acceleration only at the place of each crossing's peak.
Profiles simulated_profiles(Study study, const BridgeSample& mean) {
  study.screens_mean = false;
  Examination found = Simulator(study, {}, mean.model).run({mean_sample, 1, 0, 1, {}}).examination;
  if (found.profiles.contains(Effect::acceleration)) return std::move(found.profiles);
  const std::vector<Location>& locations = mean.model->channels_of(Effect::acceleration)->locations;
  std::vector<Range>& ranges = found.profiles[Effect::acceleration];
  ranges.resize(locations.size());
  for (const Extreme& peak : found.extremes) {
    if (peak.effect == Effect::acceleration)
      ranges[nearest_to(locations, peak.location)].widen({0, static_cast<float>(peak.value)});
  }
  return std::move(found.profiles);
}

Profiles profiles_under(Study study, const BridgeSample& mean, const FleetTrain& train) {
  constexpr double step_kmh = 2;
  const double highest = running_speed(study, train);
  const auto steps = static_cast<int>((highest - lowest_speed_kmh(highest)) / step_kmh);
  study.trains = {train.train};
  study.speeds_kmh.clear();
  for (int step = steps; step >= 0; --step) study.speeds_kmh.push_back(highest - step * step_kmh);
  study.is_only_ranked = false;
  study.analysis.examined = Examined::governing;
  if (!can_screen(study)) return simulated_profiles(std::move(study), mean);
  EffectBounds bounds(study);
  return search_ranges(study, mean, compared_effects(study, *mean.model), bounds).profiles;
}

/// With no details of its own, a deck's moments are counted on one slope of 5, as in the λ method.
/// Only the ratio of two such damages has a meaning.
std::vector<FatigueDetail> compared_details(const Study& study, const Structure& deck) {
  if (study.solver || !study.attachments.empty()) return {};
  if (!study.fatigue.details.empty() || !study.layout.traits().gives_forces)
    return study.fatigue.details;
  FatigueDetail detail;
  detail.to_mpa = 1e-6;
  detail.curve = {{{1, 10}, {1e5, 1}}};
  std::vector<FatigueDetail> details;
  for (const double x : usual_detail_places(deck)) details.emplace_back(detail).x = x;
  return details;
}

void offer(FleetRatio other, FleetRatio& kept) {
  if (other.ratio() > kept.ratio() || kept.present_train.empty()) kept = std::move(other);
}

/// `value_of` gives a train's value of the quantity at one place.
FleetRatio ratio_at(double x, const TrainEffects& own, std::span<const TrainEffects> present,
                    const auto& value_of) {
  const TrainEffects& worst = *std::ranges::max_element(
      present, {}, [&](const TrainEffects& one) { return std::abs(value_of(one)); });
  return {{}, {}, value_of(own), value_of(worst), worst.train->train.name, x};
}

// An acceleration has one limit for the whole deck. A force counts place by place, wherever it is
// notable.
FleetRatio ratio_of(Effect effect, const ModalModel& model, const TrainEffects& own,
                    std::span<const TrainEffects> present) {
  constexpr float notable_share = 0.5F;
  const std::vector<Range>& ranges = own.profiles.at(effect);
  const std::vector<Location>& locations = model.channels_of(effect)->locations;
  const float largest = largest_size(ranges);
  FleetRatio highest;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    for (const auto sign : {&Range::low, &Range::high}) {
      const float size = std::abs(ranges[i].*sign);
      if (size < (effect == Effect::acceleration ? 1 : notable_share) * largest) continue;
      const double unit = effect == Effect::output ? model.imported->spatial->outputs[i].second : 1;
      offer(ratio_at(locations[i].x, own, present,
                     [&](const TrainEffects& one) {
                       const std::vector<Range>& its = one.profiles.at(effect);
                       return unit *
                              (effect == Effect::acceleration ? largest_size(its) : its[i].*sign);
                     }),
            highest);
    }
  }
  return highest;
}

}  // namespace

std::vector<FleetRatio> compare_fleet(const Study& study, const BridgeSample& mean) {
  if (std::ranges::all_of(study.fleet, &FleetTrain::is_new)) return {};
  const std::vector<FatigueDetail> details = compared_details(study, *mean.structure);
  CycleCounter counter(study, mean, details);
  std::vector<TrainEffects> present;
  std::vector<TrainEffects> added;
  for (const FleetTrain& train : study.fleet) {
    TrainEffects& own = (train.is_new ? added : present)
                            .emplace_back(TrainEffects{&train, profiles_under(study, mean, train)});
    for (const auto& at_speeds :
         counter.count({train.train, 0, 0, {}}, std::array{running_speed(study, train)}))
      own.damages.push_back(at_speeds.front().damage);
  }
  std::vector<FleetRatio> ratios;
  for (const TrainEffects& own : added) {
    const auto add = [&](std::string_view quantity, FleetRatio found) {
      found.train = own.train->train.name;
      found.quantity = quantity;
      ratios.push_back(std::move(found));
    };
    for (const Effect effect : compared_effects(study, *mean.model))
      add(definition_of(effect).column, ratio_of(effect, *mean.model, own, present));
    FleetRatio of_fatigue;
    for (std::size_t i = 0; i < details.size(); ++i)
      offer(ratio_at(counter.gauge(i).x(), own, present,
                     [=](const TrainEffects& one) { return one.damages[i]; }),
            of_fatigue);
    if (details.empty()) continue;
    if (study.fatigue.details.empty())
      std::tie(of_fatigue.value, of_fatigue.present) = std::pair(of_fatigue.ratio(), 1.0);
    add(study.fatigue.details.empty() ? "fatigue_relative" : "fatigue_per_passage", of_fatigue);
  }
  return ratios;
}

void keep_higher(std::span<const FleetRatio> others, const std::string& scenario,
                 std::vector<FleetRatio>& ratios) {
  for (FleetRatio other : others) {
    other.scenario = scenario;
    const auto known = std::ranges::find_if(ratios, [&](const FleetRatio& one) {
      return one.train == other.train && one.quantity == other.quantity;
    });
    known == ratios.end() ? ratios.push_back(other) : offer(other, *known);
  }
}

}  // namespace viaduct::bridge
