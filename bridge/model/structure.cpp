// A deck as mechanics sees it.
#include "bridge/model/structure.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace viaduct::bridge {
namespace {

/// Rounds to 32 bits, since a common factor cancels only to within the last few.
void divide(double& value, double by) {
  constexpr std::uint64_t dropped = std::uint64_t{1} << 20U;
  const auto bits = std::bit_cast<std::uint64_t>(value / by);
  value = std::bit_cast<double>((bits + dropped / 2) & ~(dropped - 1));
}

template <class Part>
const Part* part_at(const std::vector<Part>& parts, double x) {
  const auto found = std::ranges::lower_bound(parts, x, {}, &Part::x);
  return found != parts.end() && found->x == x ? &*found : nullptr;
}

std::vector<DeckPart> cut_where(const Structure& structure, const auto& is_cut) {
  std::vector<DeckPart> parts{{0, structure.length()}};
  for (const Articulation& at : structure.articulations) {
    if (!is_cut(at)) continue;
    parts.back().to = at.x;
    parts.push_back({at.x, structure.length()});
  }
  return parts;
}

void normalise(Footing& footing, Scale scale) {
  for (SoilSpring* soil : {&footing.vertical, &footing.along, &footing.pitch, &footing.roll}) {
    divide(soil->stiffness, scale.stiffness);
    divide(soil->inertia, scale.mass);
    divide(soil->dashpot, std::sqrt(scale.stiffness * scale.mass));
  }
}

}  // namespace

double Structure::span_at(double x) const {
  std::size_t i = 0;
  while (i + 1 < spans() && x >= supports[i + 1].x) ++i;
  return span(i);
}

double Structure::longest_span() const {
  double longest = 0;
  for (std::size_t i = 0; i < spans(); ++i) longest = std::max(longest, span(i));
  return longest;
}

double Structure::shortest_span() const {
  double shortest = span(0);
  for (std::size_t i = 1; i < spans(); ++i) shortest = std::min(shortest, span(i));
  return shortest;
}

std::vector<double> Structure::ends_and_supports() const {
  std::vector<double> x{0};
  for (const Support& support : supports) x.push_back(support.x);
  x.push_back(length());
  return x;
}

const Support* Structure::support_at(double x) const { return part_at(supports, x); }

const Articulation* Structure::articulation_at(double x) const { return part_at(articulations, x); }

std::vector<DeckPart> Structure::members() const {
  return cut_where(*this, [](const Articulation& /*any*/) { return true; });
}

std::vector<DeckPart> Structure::girders() const {
  return cut_where(
      *this, [&](const Articulation& at) { return at.is_joint || support_at(at.x) != nullptr; });
}

std::vector<double> Structure::spans_under(DeckPart part) const {
  std::vector<double> lengths;
  for (std::size_t i = 0; i < spans(); ++i) {
    if (supports[i].x < part.to && supports[i + 1].x > part.from) lengths.push_back(span(i));
  }
  if (lengths.empty()) lengths.push_back(span_at(part.from));
  return lengths;
}

double Structure::deck_mass() const {
  double whole = 0;
  for (const auto& [start, end, section] : stretches)
    whole += (end - start) * (section.mass + section.strip_mass);
  for (const PointMass& point : masses) whole += point.mass;
  return whole;
}

bool Structure::is_continuous() const {
  return std::ranges::any_of(girders(),
                             [&](DeckPart girder) { return spans_under(girder).size() > 1; });
}

Scale normalise(Structure& structure) {
  Scale scale;
  for (const Stretch& stretch : structure.stretches) {
    scale.stiffness = std::max(scale.stiffness, stretch.section.bending);
    scale.mass = std::max(scale.mass, stretch.section.mass + stretch.section.strip_mass);
  }
  for (Stretch& stretch : structure.stretches) {
    Section& s = stretch.section;
    for (double* k :
         {&s.bending, &s.shear, &s.torsion, &s.transverse, &s.coupling, &s.transverse_shear}) {
      divide(*k, scale.stiffness);
    }
    for (double* m : {&s.mass, &s.polar_mass, &s.rotary_mass, &s.strip_mass})
      divide(*m, scale.mass);
  }
  for (Support& s : structure.supports) {
    for (double* k : {&s.vertical, &s.rotational, &s.leg.bending, &s.leg.axial}) {
      divide(*k, scale.stiffness);
    }
    divide(s.leg.mass, scale.mass);
    divide(s.bearing_spacing, 1);
    if (s.footing) normalise(*s.footing, scale);
  }
  for (PointMass& point : structure.masses) divide(point.mass, scale.mass);
  divide(structure.axial, scale.stiffness);
  return scale;
}

double corresponding(double x, const std::vector<double>& from, const std::vector<double>& to) {
  if (from == to) return x;
  const auto i = std::lower_bound(from.begin() + 1, from.end() - 1, x) - from.begin();
  const double length = from[i] - from[i - 1];
  return length > 0 ? std::lerp(to[i - 1], to[i], (x - from[i - 1]) / length) : to[i];
}

}  // namespace viaduct::bridge
