// From a bridge's properties to its modes, solving as few eigenproblems as possible.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "bridge/decks/deck_kind.hpp"
#include "bridge/decks/step.hpp"
#include "bridge/model/modal_model.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

using SharedModel = std::shared_ptr<const ModalModel>;

/// A bridge and its modes: those of `model`, with frequencies times `scale`.
struct BridgeSample {
  std::shared_ptr<const Structure> structure;  ///< normalised
  SharedModel model;
  double mass = 0;   ///< the factor on the structure's masses
  double scale = 0;  ///< the root of stiffness over mass
  double damping_ratio = 0;
  double load_factor = 1;  ///< with track defects, if they count
  std::shared_ptr<const Properties> properties{};
  std::int64_t sample = mean_sample;
  double speed_factor = 1;
  Limits limits{};              ///< this sample's, where a limit is random
  bool short_of_modes = false;  ///< the code wants more than its imported deck has
  /// The same bridge once its bilinear bearings have yielded, if it has any.
  std::shared_ptr<const BridgeSample> yielded{};

  [[nodiscard]] double stiffness() const { return mass * scale * scale; }
  /// At which its trains really run.
  [[nodiscard]] double speed(double speed_kmh) const { return speed_factor * speed_kmh * kmh; }
  /// Circular.
  [[nodiscard]] double frequency(std::size_t mode) const {
    return scale * model->frequencies[mode];
  }
  [[nodiscard]] double first_frequency() const { return frequency(model->fundamental); }
  /// Of one girder, if the deck is a chain of them.
  [[nodiscard]] double first_frequency(std::size_t girder) const {
    return model->girder_frequencies.empty() ? first_frequency()
                                             : scale * model->girder_frequencies[girder];
  }
  [[nodiscard]] double damping_of(std::size_t mode) const {
    return damping_ratio + model->extra_damping[mode];
  }
  /// A force at one of its locations, under the weight of the deck and of its tuned masses.
  [[nodiscard]] double permanent(const OutputChannels& force, std::size_t location) const;
  [[nodiscard]] double highest_frequency() const { return frequency(model->modes() - 1); }
  /// Three of the longest periods.
  [[nodiscard]] double free_seconds() const { return 3 * two_pi / frequency(0); }
  /// From the first axle's entry until that long after the last one leaves.
  [[nodiscard]] double crossing_seconds(const Train& train, double speed) const {
    return (train.length() + model->track_length()) / speed + free_seconds();
  }
  [[nodiscard]] StepRule step_rule() const { return rule_for(model->resolution.steps); }
  [[nodiscard]] StepRule sweep_rule() const { return rule_for(model->resolution.sweep_steps); }
  /// Of the method that gives the peaks of constant loads.
  [[nodiscard]] StepRule rule_of(Method method) const {
    return capabilities_of(method).has_kernels ? sweep_rule() : step_rule();
  }

 private:
  [[nodiscard]] StepRule rule_for(double steps) const {
    return {first_frequency(), steps * highest_frequency(), model->resolution.half_wave,
            speed_factor};
  }
};

/// What the code makes of one bridge.
struct CodeFactors {
  double determinant_length = 0;
  double shortest_length = 0;  ///< the same for the member with the highest factors
  double lm71 = 1;             ///< Phi
  double track_defects = 1;    ///< on every effect
  double additional_damping_percent = 0;
};
/// Of all members, or only of those that reach x.
CodeFactors code_factors(const Study& study, const BridgeSample& bridge,
                         std::optional<double> x = {});

/// The study's points and attachments, moved to their places on this structure.
Readout readout_of(const Study& study, const Structure& structure, ChannelChoice effects);

/// Solves the bridges of one study, and keeps the modes that later ones can share. The study must
/// outlive it.
class ModalModelCache {
 public:
  /// `mean` is the mean bridge's model, which an imported deck cannot do without. Other models
  /// have these effects.
  explicit ModalModelCache(const Study& study, SharedModel mean = nullptr,
                           ChannelChoice effects = ChannelChoice::nothing);

  /// Depends on the properties alone, not on earlier calls. A bridge that cannot stand, or whose
  /// crossings would never end, is an InputError.
  BridgeSample analyse(const Properties& properties, std::optional<Retrofit> retrofit = {});

  /// From now on, a structure near the mean's may be solved in a reduced basis.
  void allow_reduction() { may_reduce_ = mean_model_ != nullptr; }

  /// Whether no variable changes the shapes of the modes.
  bool samples_share_shapes();

 private:
  /// What is known of one normalised structure.
  struct Known {
    std::shared_ptr<const Structure> structure;
    std::optional<double> bending_frequency;
    std::map<int, ModeList> lists;  // by the round that found them
    std::shared_ptr<ModeSolver> solver;
    // By their modes, and those of their mesh.
    std::map<std::pair<ModeChoice, int>, SharedModel> models;
  };

  std::pair<Known*, Scale> recall(const Properties& properties);
  std::pair<Known*, Scale> recall_as_given(const Properties& properties);
  Known& adopt(Structure structure);
  /// The mean's structure with each variable changed a little, where that changes it.
  [[nodiscard]] std::vector<Structure> variations();
  ModeSolver& solver_of(Known& known);
  const ModeList& list_for(Known& known, double scale);
  [[nodiscard]] int mesh_modes(int modes) const;
  void add_model(Known& known, std::optional<int> meshed_for, BridgeSample& bridge);
  void add_yielded(const Properties& properties, BridgeSample& bridge);

  const Study* study_;
  ChannelChoice effects_;
  SharedModel mean_model_;
  bool may_reduce_ = false, is_prepared_ = false;
  Known mean_, latest_, yielded_;
};

}  // namespace viaduct::bridge
