// What a model's modes show of the deck under a track: its abutments, supports, hinges and joints.
#pragma once

#include "bridge/fe/solutions.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Tells the nodes that the modes leave next to still, as they do an abutment.
NodeTest still_nodes(const PlacedMesh& placed, Solutions solutions);

/// Along one track, in its own x.
struct TrackSurvey {
  double length = 0;
  std::vector<double> supports;  ///< the outer two among them
  std::vector<Articulation> articulations;
  std::vector<double> flexibilities;  ///< at equal steps, from end to end

  /// From support to support, but for those that share a pier under a joint.
  [[nodiscard]] std::vector<double> spans() const;
};

TrackSurvey survey_of(const LaidTrack& track, Solutions& solutions);

/// A study's deck as it lies under one track.
struct TrackFit {
  /// The track's x at the deck's start, at each support and at its end. A pier with a joint counts
  /// as one support at that joint, so its spans may be longer than the study's.
  std::vector<double> marks;
  std::vector<Articulation> articulations;  ///< in the track's x
  std::optional<std::string> misfit;        ///< what contradicts the study's spans
};

/// `is_continuous` is what the case says, if anything. The track is so many times as long as the
/// first, along which the spans are measured.
TrackFit fit_of(const TrackSurvey& survey, const Study& study, std::optional<bool> is_continuous,
                double length_ratio);

}  // namespace viaduct::bridge
