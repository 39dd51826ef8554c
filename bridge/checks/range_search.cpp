// Finds the ranges of a bridge's effects along its deck from few crossings.
#include "bridge/checks/range_search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <queue>

#include "bridge/checks/along_deck.hpp"
#include "bridge/checks/check_search.hpp"
#include "bridge/screening/resonance_spectrum.hpp"

namespace viaduct::bridge {
namespace {

/// Of an effect's largest size. Crossings that can widen no range by this much are passed over.
constexpr float notable_gain = 0.01F;
/// Of the same: the most by which long steps may change a value.
constexpr double step_error = 0.005;

/// One effect, and what the search has found of it.
struct EffectSearch {
  Effect effect;
  std::vector<float> weights;                 ///< of the modes' envelopes, by location and mode
  std::vector<std::vector<Range>> at_rest{};  ///< by train and location
  float largest_at_rest = std::numeric_limits<float>::min();
  float largest = 0;  ///< of the crossings so far
  /// A check that reads it as a multiple of each train's own at a crawl, and that check's limit at
  /// each speed of the spectrum.
  std::optional<Rule> over_static{};
  std::vector<float> limits{};
};

/// What the speeds of the spectrum may yet give under one train.
struct Prospects {
  std::vector<std::vector<float>> gains;  ///< by effect and speed, as shares of its largest size
  std::vector<float> best;                ///< by speed, for any effect; 0 once it is examined
};

/// Branch and bound over trains, and over batches of their speeds. Its arguments must outlive it.
class RangeSearch {
 public:
  RangeSearch(const Study& study, const BridgeSample& bridge, EffectBounds& bounds,
              const ModalBounds& modal)
      : study_(&study),
        bridge_(&bridge),
        bounds_(&bounds),
        evaluator_(study, bridge),
        spectrum_(study, bridge, modal) {}

  // A train's promise only falls as the ranges widen, so it is reckoned anew only at its turn.
  Examination run(std::span<const Effect> effects) && {
    effects_.reserve(effects.size());
    for (const Effect effect : effects) effects_.push_back(start_search(effect));
    add_mirror_image(*study_, *bridge_->model, examination_.profiles);
    std::priority_queue<std::pair<float, int>> trains;
    for (int train = 0; train < std::ssize(study_->trains); ++train)
      trains.emplace(HUGE_VALF, train);
    while (!trains.empty()) {
      const int train = trains.top().second;
      trains.pop();
      const float promise = std::ranges::max(prospects_of(train, {}).best);
      if (promise <= notable_gain) continue;
      if (trains.empty() || promise >= trains.top().first) {
        search(train);
      } else {
        trains.emplace(promise, train);
      }
    }
    return std::move(examination_);
  }

 private:
  /// The ranges start as those of all trains at a crawl.
  EffectSearch start_search(Effect effect) {
    EffectSearch sought{effect, spectrum_.weights(effect)};
    const double factor = bridge_->load_factor * to_si(*bridge_, effect);
    for (int train = 0; train < std::ssize(study_->trains); ++train) {
      std::vector<Range>& own =
          sought.at_rest.emplace_back(bounds_->static_ranges(*bridge_, train, effect));
      for (Range& range : own) range = factor * range;
      sought.largest_at_rest = std::max(sought.largest_at_rest, largest_size(own));
      if (study_->profiles(effect)) widen(examination_.profiles, {{effect, own}});
    }
    for (const Rule rule : all_rules()) {
      if (definition_of(rule).is_over_static && evaluator_.effect_of(rule) == effect)
        sought.over_static = rule;
    }
    if (!sought.over_static) return sought;
    for (const double speed_kmh : spectrum_.speeds_kmh()) {
      const Extreme unit{effect, 1, {}, {bridge_->sample, 0, speed_kmh}};
      sought.limits.push_back(
          static_cast<float>(evaluator_.of_effect(*sought.over_static, unit, 1).limit));
    }
    return sought;
  }

  /// At each speed, the size that raises the utilisation of the check over the static value.
  [[nodiscard]] std::vector<float> raising_sizes(const EffectSearch& sought, int train) const {
    std::vector<float> sizes = sought.limits;
    const auto known = examination_.checks.find(*sought.over_static);
    const auto unit =
        static_cast<float>(known ? known->utilisation() * largest_size(sought.at_rest[train]) : 0);
    for (float& size : sizes) size *= unit;
    return sizes;
  }

  [[nodiscard]] std::vector<float> gains_of(const EffectSearch& sought, int train) const {
    const std::vector<Range>& at_rest = sought.at_rest[train];
    const auto profile = examination_.profiles.find(sought.effect);
    std::vector<float> rooms(at_rest.size());
    for (std::size_t i = 0; i < rooms.size(); ++i) {
      const Range known = profile == examination_.profiles.end()
                              ? Range{-sought.largest, sought.largest}
                              : profile->second[i];
      rooms[i] = std::min(std::min(known.high, sought.largest) - at_rest[i].high,
                          at_rest[i].low - std::max(known.low, -sought.largest));
    }
    std::vector<float> gains = spectrum_.excesses(train, sought.weights, rooms);
    const float scale = std::max(sought.largest, sought.largest_at_rest);
    if (!sought.over_static) {
      for (float& gain : gains) gain /= scale;
      return gains;
    }
    // No room reaches beyond the largest value, so that and the excess bound the effect.
    const std::vector<float> sizes = raising_sizes(sought, train);
    for (std::size_t i = 0; i < gains.size(); ++i) {
      gains[i] = std::max(gains[i] / scale, (sought.largest + gains[i] - sizes[i]) /
                                                (sizes[i] > 0 ? sizes[i] : scale));
    }
    return gains;
  }

  [[nodiscard]] Prospects prospects_of(int train, std::span<const std::size_t> examined) const {
    Prospects found{{}, std::vector<float>(spectrum_.speeds_kmh().size())};
    for (const EffectSearch& sought : effects_) {
      std::ranges::transform(found.best, found.gains.emplace_back(gains_of(sought, train)),
                             found.best.begin(), std::ranges::max);
    }
    for (const std::size_t speed : examined) found.best[speed] = 0;
    return found;
  }

  // No later search needs this train's tables, so the next train's take their place in the cache.
  void search(int train) {
    ResponseRecovery recovery(*study_, bridge_->model, study_->trains[train]);
    for (std::vector<std::size_t> examined;;) {
      const Prospects prospects = prospects_of(train, examined);
      const std::vector<std::size_t> batch = most_promising(prospects.best);
      if (batch.empty()) return;
      examine(recovery, train, batch, prospects);
      add_mirror_image(*study_, *bridge_->model, examination_.profiles);
      examined.insert(examined.end(), batch.begin(), batch.end());
    }
  }

  /// As many speeds as a vector holds, in rising order.
  static std::vector<std::size_t> most_promising(std::span<const float> gains) {
    std::vector<std::size_t> speeds;
    for (std::size_t i = 0; i < gains.size(); ++i) {
      if (gains[i] > notable_gain) speeds.push_back(i);
    }
    if (speeds.size() <= speed_lanes) return speeds;
    std::ranges::nth_element(speeds, speeds.begin() + speed_lanes, std::greater(),
                             [&](std::size_t i) { return std::pair(gains[i], i); });
    speeds.resize(speed_lanes);
    std::ranges::sort(speeds);
    return speeds;
  }

  /// For the effects that are promising at any of the speeds.
  void examine(ResponseRecovery& recovery, int train, std::span<const std::size_t> batch,
               const Prospects& prospects) {
    std::vector<EffectFloor> floors;
    double step = HUGE_VAL;
    for (auto gains = prospects.gains.begin(); const EffectSearch& sought : effects_) {
      const std::vector<float>& own = *gains++;
      if (std::ranges::none_of(batch, [&](std::size_t i) { return own[i] > notable_gain; }))
        continue;
      EffectFloor& floor = floors.emplace_back(floor_of(sought, train, batch));
      const double size =
          std::max<double>(std::ranges::min(floor.values), largest_size(sought.at_rest[train]));
      step = std::min(
          step, sought.effect == Effect::acceleration
                    ? 0
                    : spectrum_.longest_step(train, sought.weights, batch, step_error * size));
    }
    std::vector<double> speeds_kmh(batch.size());
    std::ranges::transform(batch, speeds_kmh.begin(),
                           [&](std::size_t i) { return spectrum_.speeds_kmh()[i]; });
    for (std::vector<Extreme>& extremes : recovery.examine_above(
             *bridge_, train, speeds_kmh, floors, step, &examination_.profiles)) {
      std::erase_if(extremes, [](const Extreme& most) { return most.value < 0; });
      if (!extremes.empty()) add_examined(evaluator_, *bounds_, extremes, examination_);
      for (const Extreme& most : extremes) {
        float& largest = std::ranges::find(effects_, most.effect, &EffectSearch::effect)->largest;
        largest = std::max(largest, static_cast<float>(most.value));
      }
    }
  }

  [[nodiscard]] EffectFloor floor_of(const EffectSearch& sought, int train,
                                     std::span<const std::size_t> batch) const {
    EffectFloor floor{sought.effect, std::vector<double>(batch.size(), sought.largest)};
    if (!sought.over_static) return floor;
    const std::vector<float> sizes = raising_sizes(sought, train);
    std::ranges::transform(batch, floor.values.begin(),
                           [&](std::size_t i) { return std::min(sought.largest, sizes[i]); });
    return floor;
  }

  const Study* study_;
  const BridgeSample* bridge_;
  EffectBounds* bounds_;
  CheckEvaluator evaluator_;
  ResonanceSpectrum spectrum_;
  std::vector<EffectSearch> effects_;
  Examination examination_;
};

}  // namespace

Examination search_ranges(const Study& study, const BridgeSample& bridge,
                          std::span<const Effect> effects, EffectBounds& bounds,
                          const ModalBounds& modal) {
  return RangeSearch(study, bridge, bounds, modal).run(effects);
}

}  // namespace viaduct::bridge
