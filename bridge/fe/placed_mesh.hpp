// A finite-element mesh with its tracks laid on it.
#pragma once

#include <memory>
#include <string>

#include "bridge/fe/laid_track.hpp"

namespace viaduct::bridge {

/// A mesh in the site's axes. Its parts refer to each other, so it stays where it is made.
struct PlacedMesh {
  /// `its_up` and the points of each track's path are in the file's coordinates.
  PlacedMesh(std::shared_ptr<const fe::Mesh> its_mesh, fe::Units its_units, Vector3 its_up,
             std::span<const std::vector<Vector3>> its_paths);

  /// Again, once it is known which nodes are still.
  void lay_tracks(const NodeTest& is_still = {});

  /// From the start of the first track, and to the left of its centre line.
  [[nodiscard]] Location location_of(Vector3 point) const { return tracks.front().beside(point); }
  [[nodiscard]] fe::Node nearest_node(Vector3 point) const;
  /// "node 12 at (1, 2, 3)", in the file's coordinates.
  [[nodiscard]] std::string node_text(fe::Node node) const;
  /// "x from 0 to 38, y from ...", the same.
  [[nodiscard]] std::string extent_text() const;

  std::shared_ptr<const fe::Mesh> mesh;
  fe::Units units;
  Vector3 up;
  SiteAxes axes;
  std::vector<Vector3> points;
  std::vector<Alignment> paths;  ///< all in the direction of the first
  std::vector<fe::Facet> skin;
  DeckSurface surface;
  std::vector<LaidTrack> tracks;    ///< of the paths, up to the first that misses the deck
  std::optional<std::string> miss;  ///< how that one does, starting with a verb
};

/// "(1, 2, 3)"
std::string point_text(Vector3 point);

}  // namespace viaduct::bridge
