// A deck's stretches as a mesh can take them.
//
// An element of length h has a stiffness of 12 EI/h^3, and rounding errs by 1e-16 of that. It must
// stay far below the span's own EI/L^3. A stretch that is too short for that is lengthened, with
// the mean flexibility and mass of what it then covers. One that is too stiff is made only as stiff
// as its length allows, which is still rigid beside the rest of the span.
#include "bridge/decks/stretches.hpp"

#include <algorithm>
#include <cmath>
#include <list>
#include <numeric>
#include <span>
#include <utility>

namespace viaduct::bridge {
namespace {

constexpr double min_share = 1e-3;           // of its span, for an element of the usual section
constexpr double max_element_ratio = 1e11;   // of EI/h^3 to the span's
constexpr double max_stiffness_ratio = 1e4;  // of EI to the span's

double length_of(const Stretch& stretch) { return stretch.end - stretch.start; }

/// Of two stretches in a row. They act in series, but for a plate's stiffnesses across its width.
Section blend(const Stretch& one, const Stretch& other, bool is_plate) {
  const double share = length_of(other) / (length_of(one) + length_of(other));
  Section mean;
  const auto in_parallel = [&](double Section::*value) {
    mean.*value = (1 - share) * one.section.*value + share * other.section.*value;
  };
  const auto in_series = [&](double Section::*value) {
    mean.*value = 1 / ((1 - share) / one.section.*value + share / other.section.*value);
  };
  std::ranges::for_each(std::array{&Section::bending, &Section::shear, &Section::coupling,
                                   &Section::transverse_shear},
                        in_series);
  std::ranges::for_each(std::array{&Section::transverse, &Section::mass, &Section::polar_mass,
                                   &Section::rotary_mass, &Section::strip_mass},
                        in_parallel);
  is_plate ? in_parallel(&Section::torsion) : in_series(&Section::torsion);
  return mean;
}

/// The stretches of one span or overhang, or of its part on one side of an articulation.
class Bay {
 public:
  Bay(std::span<const Stretch> stretches, double span, double usual_bending, bool is_plate)
      : stretches_(stretches.begin(), stretches.end()),
        span_(span),
        usual_bending_(usual_bending),
        is_plate_(is_plate) {}

  std::list<Stretch> conditioned() && {
    for (auto own = stretches_.begin(); own != stretches_.end(); ++own) {
      while (is_too_short(*own) && stretches_.size() > 1) lengthen(own);
    }
    for (Stretch& stretch : stretches_) {
      const double most =
          usual_bending_ * std::min(max_stiffness_ratio,
                                    max_element_ratio * std::pow(length_of(stretch) / span_, 3));
      const double factor = std::min(1.0, most / stretch.section.bending);
      stretch.section.bending *= factor;
      stretch.section.coupling *= factor;
    }
    return std::move(stretches_);
  }

 private:
  using Place = std::list<Stretch>::iterator;

  /// A soft one may be far shorter than one of the usual section.
  [[nodiscard]] bool is_too_short(const Stretch& stretch) const {
    const double softness = std::clamp(stretch.section.bending / usual_bending_, 1e-9, 1.0);
    return length_of(stretch) < 0.999 * min_share * span_ * std::cbrt(softness);
  }

  /// To both sides alike where it can, so that it keeps its place.
  void lengthen(Place own) {
    const bool has_both = own != stretches_.begin() && std::next(own) != stretches_.end();
    const double more = (min_share * span_ - length_of(*own)) / (has_both ? 2 : 1);
    if (own != stretches_.begin()) take(own, std::prev(own), std::prev(own)->end - more);
    if (std::next(own) != stretches_.end()) take(own, std::next(own), std::next(own)->start + more);
  }

  /// The part of a neighbour up to x, or all of it if the rest would be too short.
  void take(Place own, Place neighbour, double x) {
    const bool is_before = neighbour->start < own->start;
    Stretch taken = *neighbour;
    (is_before ? neighbour->end : neighbour->start) = x;
    if (is_too_short(*neighbour)) {
      stretches_.erase(neighbour);
    } else {
      (is_before ? taken.start : taken.end) = x;
    }
    *own = {std::min(own->start, taken.start), std::max(own->end, taken.end),
            blend(*own, taken, is_plate_)};
  }

  std::list<Stretch> stretches_;
  double span_, usual_bending_;
  bool is_plate_;
};

std::span<const Stretch> between(const Structure& structure, double start, double end) {
  const auto from = [&](double x) {
    return std::ranges::lower_bound(structure.stretches, x, {}, &Stretch::start);
  };
  return {from(start), from(end)};
}

/// Calls `take` with the stretches between each two supports, articulations or ends, and the span
/// that they go with.
void for_each_bay(const Structure& structure, const auto& take) {
  const std::vector<double> marks = structure.ends_and_supports();
  auto articulation = structure.articulations.begin();
  for (std::size_t i = 0; i + 1 < marks.size(); ++i) {
    const std::size_t span = std::clamp<std::size_t>(i, 1, structure.spans()) - 1;
    double start = marks[i];
    for (; articulation != structure.articulations.end() && articulation->x < marks[i + 1];
         ++articulation)
      take(between(structure, std::exchange(start, articulation->x), articulation->x), span);
    take(between(structure, start, marks[i + 1]), span);
  }
}

}  // namespace

const Section& usual_section(const Structure& structure, std::size_t span) {
  std::vector<const Stretch*> order;
  for (const Stretch& stretch :
       between(structure, structure.supports[span].x, structure.supports[span + 1].x))
    order.push_back(&stretch);
  std::ranges::stable_sort(order, {}, [](const Stretch* own) { return own->section.bending; });
  auto median = order.begin();
  double below = length_of(**median);
  while (below < 0.499 * structure.span(span)) below += length_of(**++median);
  return (*median)->section;
}

Structure for_meshing(Structure structure) {
  std::vector<Stretch> all;
  for_each_bay(structure, [&](std::span<const Stretch> own, std::size_t span) {
    std::ranges::copy(
        Bay(own, structure.span(span), usual_section(structure, span).bending, structure.width > 0)
            .conditioned(),
        std::back_inserter(all));
  });
  structure.stretches = std::move(all);
  return structure;
}

std::vector<double> joints_of(const Structure& structure) {
  constexpr double longest_share = 0.05, min_share_of_flexibility = 0.02, min_softness = 10;
  std::vector<double> joints;
  for_each_bay(structure, [&](std::span<const Stretch> own, std::size_t span) {
    const double usual = usual_section(structure, span).bending;
    for (const auto& [start, end, section] : own) {
      const double share = (end - start) / structure.span(span);
      const double softness = usual / section.bending;
      if (share < longest_share && softness > min_softness &&
          share * softness > min_share_of_flexibility)
        joints.insert(joints.end(), {start, std::midpoint(start, end), end});
    }
  });
  for (const Articulation& articulation : structure.articulations) joints.push_back(articulation.x);
  std::ranges::sort(joints);
  joints.erase(std::ranges::unique(joints).begin(), joints.end());
  return joints;
}

}  // namespace viaduct::bridge
