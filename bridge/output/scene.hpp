// What the pictures of a finite-element model show.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/fe/mesh.hpp"

namespace viaduct::bridge {

/// A model with its tracks, its modes and a crossing. Points are in the file's own coordinates and
/// units. What it refers to must outlive it.
struct Scene {
  struct Mode {
    int number = 0;  ///< in the file
    double frequency_hz = 0;
    bool is_kept = true;  ///< else it is above the cut-off
    /// x, y and z of each node, times `scale`, are metres for a modal coordinate of 1. NaN: none.
    std::span<const float> translations;
    double scale = 1;
  };

  /// A place on a track's centre line. They are 0.5 m apart or less.
  struct Station {
    double x = 0;  ///< in metres from where the track meets the deck
    Vector3 point;
    bool is_on_deck = false;  ///< then the point lies on the deck, and else on the given path
  };

  struct Marker {
    enum class Kind { bearing, named };

    Kind kind{};
    std::string name;  ///< the user's text
    Vector3 point;
  };

  struct Crossing {
    std::string title;
    std::size_t track = 0;
    double start_x = 0, velocity = 0;  ///< of the first axle: it is at start_x + velocity · t
    std::vector<double> axles;         ///< their distances behind the first, in metres
    double time_step = 0;
    std::vector<float> coordinates;  ///< by time step, and then by kept mode
    /// By node, over the whole crossing: the largest vertical m/s², and metres. NaN: none.
    std::vector<float> peak_accelerations, peak_displacements;
    double acceleration_limit = 0;
  };

  const fe::Mesh* mesh = nullptr;
  std::span<const fe::Facet> skin;  ///< empty if the mesh has only nodes
  Vector3 up;                       ///< a unit vector
  double metres = 1;                ///< in the file's unit of length
  std::vector<std::vector<Station>> tracks;
  std::vector<Marker> markers;
  std::vector<Mode> modes;  ///< by rising frequency; none if a track has missed the deck
  std::optional<Crossing> crossing;
};

}  // namespace viaduct::bridge
