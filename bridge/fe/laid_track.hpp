// A track on a mesh: where the deck under it starts and ends, and what carries each line along it.
#pragma once

#include <functional>

#include "bridge/fe/alignment.hpp"
#include "bridge/fe/deck_surface.hpp"

namespace viaduct::bridge {

/// How the deck holds up a line along a track.
enum class Seat {
  face,           ///< a shell or a solid lies under it
  girders,        ///< members along the track lie on both sides, and share it by the lever rule
  cross_girders,  ///< the same for members across the track
  skew_girders,   ///< the same, where none near enough is square to it
  cantilever,     ///< the deck lies to one side, and its cross-section is taken as rigid
};

/// A line at a constant offset from a track's centre, such as a rail.
struct TrackLine {
  double offset = 0;  ///< to the left
  Seat seat{};
  double gap = 0;  ///< between the members that share it, or out to the cantilever's end
  DeckPart on_deck{};
  double left_out = 0;        ///< the length of the abutments that it also lies on
  bool needs_slopes = false;  ///< only one beam carries it, from the side
};

/// In metres. Spans are often modelled only from bearing to bearing.
constexpr double widest_joint = 2.5;

using NodeTest = std::function<bool(fe::Node)>;

/// A track's alignment over a deck. Its x runs from where the centre line meets the deck. The
/// surface must outlive it.
class LaidTrack {
 public:
  /// One that misses the deck is an InputError, which has no place and starts with a verb.
  /// A part at an end whose nodes are all still, and which is not joined to the rest, is no deck.
  LaidTrack(const DeckSurface& surface, Alignment alignment, NodeTest is_still = {});

  [[nodiscard]] const TrackLine& centre() const { return centre_; }
  /// The right one, and then the left.
  [[nodiscard]] const std::array<TrackLine, 2>& rails() const { return rails_; }
  [[nodiscard]] double length() const { return centre_.on_deck.to; }
  /// Absent if no part of the deck is near.
  [[nodiscard]] std::optional<TrackLine> line_at(double offset) const;

  /// At the nearest x that is on the deck.
  [[nodiscard]] Interpolation deflection(const TrackLine& line, double x) const;
  /// The first x from this one, forwards (1) or back (−1), that is not over a joint's gap.
  [[nodiscard]] double next_on_deck(const TrackLine& line, double x, double direction) const;
  /// At the deck's level.
  [[nodiscard]] Vector3 point(Location place) const;
  [[nodiscard]] Location beside(Vector3 point) const;
  /// Whether the deck runs on far beyond the path.
  [[nodiscard]] bool stops_on_the_deck() const;
  /// The x of the path's two ends.
  [[nodiscard]] DeckPart path() const { return {-start_, alignment_.length() - start_}; }

 private:
  [[nodiscard]] std::vector<double> trial_places() const;
  void find_level();
  [[nodiscard]] Levels levels_at(double x) const;
  [[nodiscard]] std::vector<Contact> cut(Location place, Seat seat) const;
  struct SeatCount;
  void count_members(Location place, SeatCount& count) const;
  [[nodiscard]] std::optional<TrackLine> seated(double offset) const;
  [[nodiscard]] std::optional<Interpolation> seat_at(const TrackLine& line, double x) const;
  /// From one end of a line towards the other: the first x that is not on an abutment.
  [[nodiscard]] double past_abutment(const TrackLine& line, double from, double to) const;
  void find_extent(TrackLine& line) const;
  [[nodiscard]] TrackLine rail_at(double offset) const;

  const DeckSurface* surface_;
  Alignment alignment_;
  NodeTest is_still_;
  double start_ = 0;      // the alignment's station at x = 0
  double rise_ = 0;       // of the deck above the path
  bool is_open_ = false;  // no slab or plate lies under the rails
  TrackLine centre_;
  std::array<TrackLine, 2> rails_;
};

}  // namespace viaduct::bridge
