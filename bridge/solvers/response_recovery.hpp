// Examines crossings: every effect, where it peaks, and its history.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "bridge/decks/deck.hpp"
#include "bridge/model/history.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/channel_reader.hpp"
#include "bridge/solvers/interaction_builder.hpp"
#include "bridge/solvers/motion.hpp"

namespace viaduct::bridge {

/// From a normalised structure's value of an effect to the bridge's, under the same loads.
double to_si(const BridgeSample& bridge, Effect effect);

/// The same, but a pull per permanent reaction becomes its utilisation.
inline double effect_unit(const BridgeSample& bridge, Effect effect) {
  return effect == Effect::uplift ? 1 / bridge.mass : to_si(bridge, effect);
}

/// What the permanent load presses on the bearing at that place, which holds against a pull.
double permanent_reaction(const BridgeSample& bridge, const Location& bearing);
/// Of a bearing that the permanent load alone lifts, and at most of any other.
constexpr double lifted_utilisation = 100;
double uplift_utilisation(double pull, double permanent_reaction);

/// Its value, but for a pull, which counts as a share of the force that holds its bearing down.
double severity(const BridgeSample& bridge, const Extreme& most);
/// Of two extremes of one effect.
void keep_worse(const BridgeSample& bridge, const Extreme& other, Extreme& kept);

/// Cuts rising speeds into batches, each of which has one step level and fits a vector.
std::vector<std::span<const double>> batches_of(const BridgeSample& bridge,
                                                std::span<const double> speeds_kmh);

/// At each speed of a batch, the size below which an effect is not wanted. For uplift it is a
/// utilisation.
struct EffectFloor {
  Effect effect;
  std::vector<double> values;
};

/// The modal coordinates of one crossing, in SI, from the first axle's entry.
struct ModalHistory {
  Route route;
  double entry = 0, time_step = 0;
  std::vector<float> displacements, accelerations;  ///< by step, and then by mode
};

/// Reads the effects of one train on the bridges that have one model. It prepares each effect when
/// that is first asked for. The study and the train must outlive it.
class ResponseRecovery {
 public:
  /// `longest_step` is that of any motions that it is given to read, as a distance.
  ResponseRecovery(const Study& study, SharedModel model, const Train& train,
                   double longest_step = 0);

  [[nodiscard]] const Train& train() const { return *train_; }
  /// About how many numbers its tables hold.
  [[nodiscard]] std::size_t tabulated() const { return tabulated_; }

  /// Any profiles that the study has are widened.
  std::vector<Extreme> examine(const BridgeSample& bridge, const Crossing& crossing,
                               std::span<const Effect> effects, Profiles* profiles);
  /// For each of some rising speeds, in any order.
  std::vector<std::vector<Extreme>> examine(const BridgeSample& bridge, int train,
                                            std::span<const double> speeds_kmh,
                                            std::span<const Effect> effects, Profiles* profiles);
  /// For all effects.
  std::vector<Extreme> examine(const BridgeSample& bridge, const Crossing& crossing,
                               Profiles* profiles = nullptr);
  Extreme examine(const BridgeSample& bridge, const Crossing& crossing, Effect effect);

  /// From a motion on one of the study's routes over this model.
  Extreme read(const BridgeSample& bridge, const Crossing& crossing, Effect effect,
               std::size_t route, Motion& motion, Profiles* profiles = nullptr);
  /// The same step by step: near x, or else where the effect peaks.
  Signal signal(const BridgeSample& bridge, Effect effect, std::size_t route, Motion& motion,
                std::optional<double> x);

  /// Whether a batch of so many crossings is swept in less time than each is examined.
  [[nodiscard]] bool is_worth_a_sweep(std::size_t crossings) const {
    return !train_->rides() && crossings >= 2 + model_->modes() / 8;
  }
  /// As `examine`, for each of a batch of crossings of constant loads. They take about as long as a
  /// few.
  std::vector<std::vector<Extreme>> sweep(const BridgeSample& bridge, int train,
                                          std::span<const double> speeds_kmh,
                                          std::span<const Effect> effects, Profiles* profiles);
  /// The same for any rising speeds that fit a vector. A value under its floor may be given as -1.
  /// The steps may be as long as this distance, if those of the lowest speed are shorter.
  std::vector<std::vector<Extreme>> examine_above(const BridgeSample& bridge, int train,
                                                  std::span<const double> speeds_kmh,
                                                  std::span<const EffectFloor> floors,
                                                  double longest_step, Profiles* profiles);
  /// For such speeds, upper bounds on an effect of the displacements, from a sweep in long steps.
  /// They are infinite where that would save little time.
  std::vector<double> quick_bounds(const BridgeSample& bridge, std::span<const double> speeds_kmh,
                                   EffectFloor floor);

  /// On the route with the largest acceleration: each effect near x, or else where it peaks.
  History history(const BridgeSample& bridge, const Crossing& crossing,
                  std::optional<double> x = {});

  /// The modes' own motion on that route.
  ModalHistory modal_history(const BridgeSample& bridge, const Crossing& crossing);

 private:
  /// One route, and what has been prepared for it.
  struct Way {
    Route route;
    Passage passage;
    AxleGaps gaps;
    Motion crawl{};
    std::map<Effect, ChannelReader> readers{};
    std::map<double, ForceTable> forces{};  ///< by step
  };

  ChannelReader& reader(Way& way, Effect effect);
  /// As `examine_above`, in one sweep with this step.
  std::vector<std::vector<Extreme>> sweep_above(const BridgeSample& bridge, int train,
                                                std::span<const double> speeds_kmh,
                                                std::span<const EffectFloor> floors, double step,
                                                Profiles* profiles);
  /// On all routes. Gives the most that each mode leaves the crawl.
  std::vector<SpeedLanes> sweep_routes(const BridgeSample& bridge,
                                       std::span<const double> speeds_kmh,
                                       std::span<const EffectFloor> floors, double step,
                                       std::span<ChannelSweep> sweeps);
  /// Most of an effect's largest static size, in SI units.
  double likely_floor(const BridgeSample& bridge, Effect effect);
  /// Encloses the motion for this effect, unless that has been done.
  static const ModalRows& rows_of(const Way& way, Motion& motion, Effect effect);
  const ForceTable& forces(Way& way, double step);
  /// Vehicles have a step of their own.
  void move(const BridgeSample& bridge, const Crossing& crossing, Way& way, int step_level);
  /// One channel of an effect, times a factor.
  std::vector<float> values_of(const BridgeSample& bridge, Effect effect, std::size_t route,
                               Motion& motion, std::size_t channel, double unit = 1);
  /// Says which route that is.
  std::size_t move_on_worst_route(const BridgeSample& bridge, const Crossing& crossing,
                                  int step_level);
  void ride(const BridgeSample& bridge, const Crossing& crossing, Route route);

  const Study* study_;
  SharedModel model_;
  const Train* train_;
  std::vector<Way> ways_;
  std::size_t tabulated_ = 0;
  Motion motion_;
  std::vector<Series> series_;  // of the last interaction batch
};

}  // namespace viaduct::bridge
