// The parts of a mesh that a track can rest on, and the deflection at any point of them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "formats/fe/mesh.hpp"

namespace viaduct::bridge {

/// A node's part in the deflection at some point: weight × (its own + its slope · lever).
struct NodeShare {
  fe::Node node = 0;
  double weight = 0;
  Vector3 lever{};
};
using Interpolation = std::vector<NodeShare>;

/// A point on a face or on a bar.
struct Contact {
  Interpolation interpolation;
  double level = 0;
  double distance = 0;  ///< along a cut
  bool is_on_a_bar = false, has_slopes = false;
};

/// The least and the greatest z at which the deck is sought.
struct Levels {
  double low = 0, high = 0;
};

/// An index, in plan, of the faces that look up and of the bars that lie flat. Its arguments are in
/// the site's axes, and must outlive it.
class DeckSurface {
 public:
  DeckSurface(std::span<const Vector3> points, std::span<const fe::Facet> facets);
  DeckSurface(const DeckSurface&) = delete;
  DeckSurface& operator=(const DeckSurface&) = delete;
  ~DeckSurface();

  /// On the highest face that is straight above or below the point.
  [[nodiscard]] std::optional<Contact> face_at(Vector3 point, Levels levels) const;
  /// Where a level line through the point meets bars and edges, so far each way, in their order
  /// along the line. They are within 25° of square to it, or with `takes_skew` within 70°, unless
  /// rods.
  [[nodiscard]] std::vector<Contact> cut(Vector3 point, Vector3 direction, double reach,
                                         Levels levels, bool takes_skew = false) const;

 private:
  struct Index;

  [[nodiscard]] Contact contact_on(const fe::Facet& facet, Vector3 point,
                                   std::span<const double> weights) const;

  std::span<const Vector3> points_;
  std::unique_ptr<Index> index_;
};

}  // namespace viaduct::bridge
