// Finds the ranges of a bridge's effects along its deck from few crossings.
#include "bridge/checks/range_search.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "bridge/checks/check_search.hpp"
#include "bridge/screening/resonance_spectrum.hpp"

namespace viaduct::bridge {
namespace {

/// Of an effect's largest size. Crossings that can widen no range by this much are passed over.
constexpr float notable_gain = 0.01F;

/// One effect under one train, location by location.
struct Reach {
  Effect effect;
  std::vector<Range> at_rest;
  std::vector<float> swings;  ///< at each speed of the spectrum
  float largest = 0;          ///< of the crossings so far
};

/// Branch and bound over batches of crossings. Its arguments must outlive it.
class RangeSearch {
 public:
  RangeSearch(const Study& study, const BridgeSample& bridge, EffectBounds& bounds)
      : study_(&study), bridge_(&bridge), bounds_(&bounds), spectrum_(study, bridge) {}

  Examination run(std::span<const Effect> effects) && {
    std::vector<int> trains(study_->trains.size());
    std::vector<float> swings;
    for (int& train : trains) {
      train = static_cast<int>(swings.size());
      swings.push_back(std::ranges::max(spectrum_.swings(train, Effect::displacement)));
    }
    std::ranges::stable_sort(trains, std::greater(), [&](int train) { return swings[train]; });
    for (const int train : trains) search(train, effects);
    return std::move(examination_);
  }

 private:
  void search(int train, std::span<const Effect> effects) {
    std::vector<Reach> reaches;
    reaches.reserve(effects.size());
    for (const Effect effect : effects) reaches.push_back(reach_of(train, effect));
    const std::vector<double>& all = spectrum_.speeds_kmh();
    const std::vector<float> swings = spectrum_.swings(train, Effect::displacement);
    const std::size_t points = swings.size() / all.size();
    std::vector<std::span<const double>> batches = batches_of(*bridge_, all);
    std::ranges::stable_sort(batches, std::greater(), [&](std::span<const double> batch) {
      return std::ranges::max(
          std::span(swings).subspan((batch.data() - all.data()) * points, batch.size() * points));
    });
    for (const std::span<const double> batch : batches) examine(train, batch, reaches);
    for (const Reach& reach : reaches) {
      if (study_->profiles(reach.effect))
        widen(examination_.profiles, {{reach.effect, reach.at_rest}});
    }
  }

  Reach reach_of(int train, Effect effect) {
    Reach reach{effect, {}, spectrum_.swings(train, effect)};
    reach.at_rest.resize(bridge_->model->channels_of(effect)->locations.size());
    if (effect == Effect::acceleration) return reach;
    const auto factor = static_cast<float>(bridge_->load_factor * to_si(*bridge_, effect));
    std::ranges::transform(bounds_->recovery(*bridge_, train).static_ranges(effect),
                           reach.at_rest.begin(), [=](Range own) {
                             return Range{factor * own.low, factor * own.high};
                           });
    return reach;
  }

  /// Whether a range, or else the largest value under this train, may grow notably at a speed.
  [[nodiscard]] bool is_promising(const Reach& reach, std::size_t speed) const {
    const auto profile = examination_.profiles.find(reach.effect);
    const bool is_profiled = profile != examination_.profiles.end();
    const float largest = is_profiled ? largest_size(profile->second) : reach.largest;
    const float* swing = &reach.swings[speed * reach.at_rest.size()];
    for (std::size_t i = 0; const auto [low, high] : reach.at_rest) {
      const Range known = is_profiled ? profile->second[i] : Range{-largest, largest};
      if (swing[i++] > std::min(known.high - high, low - known.low) + notable_gain * largest)
        return true;
    }
    return false;
  }

  /// The promising speeds of a batch, for the promising effects.
  void examine(int train, std::span<const double> batch, std::span<Reach> reaches) {
    const std::vector<double>& all = spectrum_.speeds_kmh();
    std::vector<Effect> effects;
    std::set<double> speeds;
    for (const Reach& reach : reaches) {
      for (const double& speed_kmh : batch) {
        if (!is_promising(reach, &speed_kmh - all.data())) continue;
        speeds.insert(speed_kmh);
        if (effects.empty() || effects.back() != reach.effect) effects.push_back(reach.effect);
      }
    }
    const std::vector<double> speeds_kmh(speeds.begin(), speeds.end());
    const CheckEvaluator evaluator(*study_, *bridge_);
    for (const std::vector<Extreme>& extremes :
         bounds_->recovery(*bridge_, train)
             .examine(*bridge_, train, speeds_kmh, effects, &examination_.profiles)) {
      add_examined(evaluator, *bounds_, extremes, examination_);
      for (const Extreme& most : extremes) {
        float& largest = std::ranges::find(reaches, most.effect, &Reach::effect)->largest;
        largest = std::max(largest, static_cast<float>(most.value));
      }
    }
  }

  const Study* study_;
  const BridgeSample* bridge_;
  EffectBounds* bounds_;
  ResonanceSpectrum spectrum_;
  Examination examination_;
};

}  // namespace

Examination search_ranges(const Study& study, const BridgeSample& bridge,
                          std::span<const Effect> effects, EffectBounds& bounds) {
  return RangeSearch(study, bridge, bounds).run(effects);
}

}  // namespace viaduct::bridge
