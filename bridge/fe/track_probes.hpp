// The places under a model's tracks where the checks read it.
#pragma once

#include "bridge/fe/deck_survey.hpp"
#include "bridge/model/effect.hpp"

namespace viaduct::bridge {

/// One effect at several locations, in each of a model's solutions.
struct Probes {
  Effect effect{};
  std::vector<Location> locations{};
  std::vector<SolutionRow> rows{};
  std::vector<SolutionRow> sums{};  ///< of the two rails, if each row is the left less the right

  void add(Location location, SolutionRow row) {
    locations.push_back(location);
    rows.push_back(std::move(row));
  }
};

/// Reads the deck under the tracks. Its arguments must outlive it.
class TrackProbes {
 public:
  TrackProbes(const PlacedMesh& placed, const Structure& structure, std::span<const TrackFit> fits,
              Solutions& solutions)
      : placed_(&placed), structure_(&structure), fits_(fits), solutions_(&solutions) {}

  /// Over the width that carries each track: so many points that no peak of these modes hides
  /// between them. `excitations` are the lowest modes' sizes under the wheels.
  [[nodiscard]] Probes points(double width, std::span<const double> excitations) const;
  /// Sag, rotation, twist, end angle or end step.
  [[nodiscard]] Probes of(Effect effect) const;

 private:
  /// The mean of the two rails where a part of the deck starts (0) or ends (1).
  struct End {
    SolutionRow deflection, slope;
  };

  /// From a track's own x and offset to the deck's. The tracks of a curved deck differ in length.
  [[nodiscard]] Location location(const LaidTrack& track, double x, double offset = 0) const;
  [[nodiscard]] const std::vector<double>& marks_of(const LaidTrack& track) const {
    return fits_[&track - placed_->tracks.data()].marks;
  }
  [[nodiscard]] double on_track(const LaidTrack& track, double x) const {
    return corresponding(x, structure_->ends_and_supports(), marks_of(track));
  }
  [[nodiscard]] SolutionRow deflection(const LaidTrack& track, const TrackLine& line,
                                       double x) const {
    return solutions_->deflection(track.deflection(line, x));
  }
  [[nodiscard]] End end_of(const LaidTrack& track, double x, int end) const;
  void add_sags(const LaidTrack& track, Probes& probes) const;
  void add_twists(const LaidTrack& track, Probes& probes) const;
  void add_differences(const LaidTrack& track, const std::vector<DeckPart>& parts,
                       SolutionRow End::*value, Probes& probes) const;

  const PlacedMesh* placed_;
  const Structure* structure_;
  std::span<const TrackFit> fits_;
  Solutions* solutions_;
};

}  // namespace viaduct::bridge
