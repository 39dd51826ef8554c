// The modal model: all that a crossing needs to know of a deck, whatever its kind.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bridge/model/curves.hpp"
#include "bridge/model/effect.hpp"
#include "bridge/model/full_model.hpp"
#include "bridge/model/route.hpp"

namespace viaduct::bridge {

/// How finely a deck's modes must be followed.
struct Resolution {
  double half_wave = 0;    ///< no shape has a shorter one
  double steps = 0;        ///< in the shortest period
  double sweep_steps = 0;  ///< the same for a sweep, whose peaks may bear fewer

  void serialize(auto& archive) { archive(half_wave, steps, sweep_steps); }
};

/// One track of a modal model: the mode shapes along it, and where they kink or jump.
struct Track {
  Curves shapes;  ///< the mean of its two rails'
  /// How far ahead of the track's centre each rail meets a line across the deck, such as its end.
  std::vector<double> rail_shifts{0};
  std::vector<double> joints;  ///< the x on the deck at which the shapes may kink or jump
  bool ends_move = false;      ///< so an axle's force jumps as it enters, leaves or passes a joint
  /// The shapes under the sleepers' left and right ends, or none. A mesh gives them only when they
  /// are to be exported.
  std::vector<Curves> sleeper_ends;

  /// Where the centre is when a rail is one of these distances beyond x.
  [[nodiscard]] std::vector<double> passing(double x, std::span<const double> beyond) const;
  /// Where a rail enters the deck, leaves it, or passes a joint.
  [[nodiscard]] std::vector<double> corners() const;

  void serialize(auto& archive) { archive(shapes, rail_shifts, joints, ends_move, sleeper_ends); }
};

/// An effect's range at one location under the code's static load models, with a dynamic factor and
/// an α of 1. SW/2 takes no α, and so is divided by the line's.
struct StaticRanges {
  Range on_one_track;    ///< under LM71, or under SW/0 where that applies and gives more
  Range lm71, with_sw0;  ///< on all tracks: LM71 alone, and with SW/0 where that gives more
  Range sw2;             ///< on one track, with those on any other

  void serialize(auto& archive) { archive(on_one_track, lm71, with_sw0, sw2); }
};

/// The largest size of the same, at any location.
/// For uplift it is the pull on the bearing that comes nearest to lifting.
struct StaticExtreme {
  double on_one_track = 0, on_all_tracks = 0;
  Location location;                 ///< of the latter
  Traffic traffic = Traffic::lm71;   ///< that gives it
  std::vector<StaticRanges> ranges;  ///< at each location, in a model with all effects

  void serialize(auto& archive) { archive(on_one_track, on_all_tracks, location, traffic, ranges); }
};

/// The part of an influence line that has one sign, as far as bounding a load's effect needs.
struct Lobes {
  /// Half of their total variation, which for separate lobes is the sum of their heights.
  float rises = 0;
  float area = 0;

  void serialize(auto& archive) { archive(rises, area); }
};

/// The positive lobes, and then the negative ones.
using SignedLobes = std::array<Lobes, 2>;

/// The coefficients that give one effect at several locations from the modal response.
struct OutputChannels {
  Effect effect{};
  std::vector<Location> locations;
  std::vector<double> modal;  ///< a row for each location: its value in each mode
  /// For each track, a curve for each location: the static effect of a unit load, less the part of
  /// it that the kept modes give. Empty where that is not known, or not wanted.
  std::vector<Curves> corrections;
  /// Where an influence line has a kink or a jump, as distances beyond its location.
  std::vector<double> kinks;
  StaticExtreme lm71;
  /// A row for each location: the same correction for a unit force of each bearing and damper.
  std::vector<double> attachments;
  /// For each location, the most that inertia adds to it when the deck's peak acceleration is 1.
  std::vector<double> inertia_gains;
  std::vector<double> permanent;  ///< of a force: its value under the deck's weight
  /// Of a force: for each damper that is a tuned mass, its value under a unit load there.
  std::vector<std::vector<double>> under_dampers;
  std::vector<SignedLobes> lobes;  ///< of each track's influence line at each location

  /// What makes values at two locations comparable. A bearing's pull counts by its permanent
  /// reaction.
  [[nodiscard]] double weight(std::size_t location) const {
    constexpr double next_to_nothing = 1e-9;
    return effect == Effect::uplift ? 1 / std::max(permanent[location], next_to_nothing) : 1;
  }

  void serialize(auto& archive) {
    archive(effect, locations, modal, corrections, kinks, lm71, attachments, inertia_gains,
            under_dampers, permanent, lobes);
  }
};

/// A deck's lowest modes, as far as choosing among them needs.
struct ModeList {
  std::vector<double> frequencies;  ///< circular, rising
  std::vector<double> amplitudes;   ///< each one's largest size on a track, at unit modal mass
  std::size_t fundamental = 0;      ///< the lowest that does much to carry the trains
  double next_frequency = 0;  ///< of the mode after these: 0 if not known, and infinite if none
  /// If the deck is a chain of girders: each girder's share of each mode's kinetic energy.
  std::vector<std::vector<double>> shares{};

  [[nodiscard]] bool is_whole() const { return std::isinf(next_frequency); }
  void serialize(auto& archive) {
    archive(frequencies, amplitudes, fundamental, next_frequency, shares);
  }
};

/// The modes that a model keeps: the lowest, but for some that no girder of a chain needs.
struct ModeChoice {
  int lowest = 0;
  std::vector<int> left_out{};

  auto operator<=>(const ModeChoice&) const = default;
  void serialize(auto& archive) { archive(lowest, left_out); }
};

/// What a finite-element model gives beside the shapes of its tracks.
struct SpatialDeck {
  OutputChannels points;           ///< in every mode
  std::map<double, Curves> lines;  ///< the same along the offset of each attachment
  /// The parts that influence lines are sums of, under a unit load on the right and on the left
  /// rail of each track. The first are the modes' static coordinates.
  std::vector<std::array<Curves, 2>> rails;
  std::vector<OutputChannels> effects;  ///< their rows have a value for each of those parts

  /// Of each channel of `Effect::output`: its column in a history, and its unit in SI.
  std::vector<std::pair<std::string, double>> outputs;

  void serialize(auto& archive) { archive(points, lines, rails, effects, outputs); }
};

/// All that another program's files give of a deck. Each sample keeps its own number of the modes.
struct ImportedDeck {
  ModeList modes;
  std::vector<double> extra_damping;  ///< as in a ModalModel
  std::vector<Track> tracks;          ///< only their shapes, of unit modal mass
  std::vector<Location> sag_locations;
  std::vector<Curves> sag_influences;  ///< on each track, a line for each of those
  std::size_t unknowns = 0;            ///< of its matrices, if it has them
  std::optional<FullModel> full;       ///< the same, for the direct method
  std::optional<SpatialDeck> spatial;  ///< in place of the sags
  /// The share by which an effect under LM71 changes with half of those parts.
  std::map<Effect, double> unconverged;

  void serialize(auto& archive) {
    archive(modes, extra_damping, tracks, sag_locations, sag_influences, unknowns, full, spatial,
            unconverged);
  }
};

/// A line of the structure, for drawing it in its first modes.
struct Outline {
  std::vector<std::array<float, 3>> points;  ///< x, y and the depth below the deck
  std::vector<std::array<float, 2>> moves;   ///< by point and mode: along x, and down

  void serialize(auto& archive) { archive(points, moves); }
};

/// The modes of a normalised structure, each of unit modal mass. Every bridge that differs from it
/// only by a factor on its stiffness and one on its mass has the same.
struct ModalModel {
  std::vector<double> frequencies;         ///< circular, rising
  std::vector<double> extra_damping;       ///< each mode's ratio above the bridge's own
  std::size_t fundamental = 0;             ///< the lowest mode that does much to carry the trains
  std::vector<double> girder_frequencies;  ///< the same for each girder, if the deck is a chain
  std::vector<Track> tracks;
  OutputChannels points;  ///< where the peaks of displacement and acceleration are sought
  Resolution resolution;
  double mobility = 0;  ///< at least the acceleration under a unit force on a track
  std::size_t elements = 0, unknowns = 0;  ///< of the model that it came from, if known
  std::size_t elements_across = 1;
  std::optional<FullModel> full;   ///< for the methods that integrate it
  std::vector<Mirror> symmetries;  ///< of its modes and its points
  ModeList known_modes;            ///< of which these were chosen
  std::vector<int> left_out;       ///< of those, below the highest that is kept
  std::shared_ptr<ImportedDeck> imported;
  /// The same modes read over the whole deck, if the case's points see too little to bound the
  /// other effects.
  std::shared_ptr<ModalModel> whole_deck;

  // Only in a model that was made to be examined:
  std::vector<OutputChannels> effects;
  std::vector<Outline> outlines;
  std::vector<double> mass_shares;  ///< of a meshed deck, that each mode moves vertically

  [[nodiscard]] std::size_t modes() const { return frequencies.size(); }
  [[nodiscard]] ModeChoice choice() const {
    return {static_cast<int>(modes() + left_out.size()), left_out};
  }
  /// Of the longest.
  [[nodiscard]] double track_length() const {
    double longest = 0;
    for (const Track& own : tracks)
      longest = std::max(longest, own.shapes.end() - own.shapes.start());
    return longest;
  }
  /// The two peaks, and then each effect that it gives of a crossing.
  [[nodiscard]] std::vector<Effect> all_effects() const;
  /// Null if the model does not have that effect.
  [[nodiscard]] const OutputChannels* channels_of(Effect effect) const;
  /// Each mode's largest size on any track.
  [[nodiscard]] std::vector<double> amplitudes() const;

  void serialize(auto& archive) {
    archive(frequencies, extra_damping, fundamental, girder_frequencies, tracks, points, resolution,
            mobility, elements, unknowns, elements_across, full, symmetries, known_modes, left_out,
            imported, whole_deck, effects, outlines, mass_shares);
  }
};

}  // namespace viaduct::bridge
