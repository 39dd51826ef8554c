// A track on a mesh.
#include "bridge/fe/laid_track.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/error.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

// All in metres. A train needs the room above its track, so whatever lies there is the deck's top.
constexpr double headroom = 4, deepest_deck = 3;
constexpr double level_tolerance = 0.75;
constexpr double cut_reach = 8;
constexpr double widest_flange = 0.7;
constexpr double path_extension = 3;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The last x, from one that is on something to one that is off it, by bisection.
double edge_between(double on, double off, const auto& is_on) {
  constexpr int halvings = 12;
  for (int i = 0; i < halvings; ++i) {
    const double middle = std::midpoint(on, off);
    (is_on(middle) ? on : off) = middle;
  }
  return on;
}

bool share_a_node(const Interpolation& one, const Interpolation& other) {
  return std::ranges::find_first_of(one, other, {}, &NodeShare::node, &NodeShare::node) !=
         one.end();
}

/// (1 − share) of one, and that share of the other.
Interpolation blend(const Contact& one, const Contact& other, double share) {
  Interpolation sum;
  for (const auto& [contact, factor] : {std::pair{&one, 1 - share}, std::pair{&other, share}}) {
    for (const auto& [node, weight, lever] : contact->interpolation)
      sum.push_back({node, factor * weight, lever});
  }
  return sum;
}

/// The line through two contacts of a cut, at the cut's own point.
Interpolation lever_rule(const Contact& one, const Contact& other) {
  const double span = other.distance - one.distance;
  return blend(one, other, std::abs(span) < 1e-6 ? 0 : -one.distance / span);
}

/// The first of the two contacts that lie on both sides of a cut's own point, or null.
const Contact* straddling(std::span<const Contact> contacts) {
  const auto after = std::ranges::lower_bound(contacts, 0.0, {}, &Contact::distance);
  return after == contacts.begin() || after == contacts.end() ? nullptr : &after[-1];
}

/// A girder that is made of faces takes its load on its middle, and not on its flange's edge.
Contact middle_of_girder(std::span<const Contact> contacts, const Contact& edge) {
  const Contact* far_edge = &edge;
  for (const Contact& other : contacts) {
    const auto beyond = [&](const Contact& own) {
      return std::copysign(1.0, edge.distance) * (own.distance - edge.distance);
    };
    if (!edge.is_on_a_bar && std::abs(other.level - edge.level) < 0.05 &&
        beyond(other) < widest_flange && beyond(other) > beyond(*far_edge))
      far_edge = &other;
  }
  return {blend(edge, *far_edge, 0.5), edge.level,
          std::midpoint(edge.distance, far_edge->distance)};
}

/// Between the first contact and the next.
Interpolation between_girders(std::span<const Contact> contacts, const Contact* first) {
  if (first[1].distance - first->distance < widest_flange) return lever_rule(*first, first[1]);
  return lever_rule(middle_of_girder(contacts, *first), middle_of_girder(contacts, first[1]));
}

const Contact& nearest_of(std::span<const Contact> contacts) {
  return *std::ranges::min_element(contacts, {},
                                   [](const Contact& one) { return std::abs(one.distance); });
}

/// The nearest that is far enough from the nearest of all to give the cross-section's slope.
const Contact* second_of(std::span<const Contact> contacts) {
  const double least_base = std::min(1.0, 0.9 * (contacts.back().distance - contacts[0].distance));
  const auto base = [from = nearest_of(contacts).distance](const Contact& one) {
    return std::abs(one.distance - from);
  };
  const Contact* second = nullptr;
  for (const Contact& one : contacts) {
    if (base(one) > std::max(least_base, 0.02) && (second == nullptr || base(one) < base(*second)))
      second = &one;
  }
  return second;
}

Interpolation rigid_section(std::span<const Contact> contacts, Vector3 across) {
  const Contact& nearest = nearest_of(contacts);
  if (const Contact* second = second_of(contacts)) return lever_rule(nearest, *second);
  Interpolation turned = nearest.interpolation;
  for (NodeShare& share : turned) share.lever += -nearest.distance * across;
  return turned;
}

}  // namespace

LaidTrack::LaidTrack(const DeckSurface& surface, Alignment alignment, NodeTest is_still)
    : surface_(&surface), alignment_(std::move(alignment)), is_still_(std::move(is_still)) {
  find_level();
  centre_ = rail_at(0);
  start_ = centre_.on_deck.from;
  centre_.on_deck = {0, centre_.on_deck.to - start_};
  rails_ = {rail_at(-track_gauge / 2), rail_at(track_gauge / 2)};
}

Vector3 LaidTrack::point(Location place) const {
  const double station = start_ + place.x;
  return alignment_.at(station) + place.offset * to_the_left(alignment_.tangent(station)) +
         Vector3{0, 0, rise_};
}

Location LaidTrack::beside(Vector3 point) const {
  const auto [station, offset] = alignment_.beside(point);
  return {station - start_, offset};
}

bool LaidTrack::stops_on_the_deck() const {
  return path().from > path_extension || path().to < length() - path_extension;
}

// The golden ratio keeps them out of step with any row of cross girders.
std::vector<double> LaidTrack::trial_places() const {
  constexpr double spacing = 0.618034;
  std::vector<double> places;
  for (int i = 0; path().from + (i + 0.5) * spacing < path().to; ++i)
    places.push_back(path().from + (i + 0.5) * spacing);
  return places;
}

Levels LaidTrack::levels_at(double x) const {
  const double level = point({x}).z;
  return {level - level_tolerance, level + level_tolerance};
}

std::vector<Contact> LaidTrack::cut(Location place, Seat seat) const {
  const Vector3 along = alignment_.tangent(start_ + place.x);
  const bool is_along = seat == Seat::cross_girders || seat == Seat::skew_girders;
  return surface_->cut(point(place), is_along ? along : to_the_left(along), cut_reach,
                       levels_at(place.x), seat == Seat::skew_girders);
}

void LaidTrack::find_level() {
  std::vector<double> of_faces;
  std::vector<double> of_members;
  for (const double x : trial_places()) {
    const Vector3 centre = point({x});
    const Levels anywhere{centre.z - deepest_deck, centre.z + headroom};
    const auto face = surface_->face_at(centre, anywhere);
    const auto has_face = [&](double offset) {
      return surface_->face_at(point({x, offset}), anywhere).has_value();
    };
    if (face && (has_face(-track_gauge / 2) || has_face(track_gauge / 2))) {
      of_faces.push_back(face->level - centre.z);
      continue;
    }
    const std::vector<Contact> members =
        surface_->cut(centre, to_the_left(alignment_.tangent(x)), cut_reach, anywhere);
    const auto apart = [&](const Contact& one) {
      return std::hypot(one.distance, one.level - centre.z);
    };
    if (!members.empty())
      of_members.push_back(std::ranges::min(members, {}, apart).level - centre.z);
  }
  if (of_faces.empty() && of_members.empty()) {
    throw InputError("misses the deck: nothing lies within {:g} m beside it and {:g} m under it",
                     cut_reach, deepest_deck);
  }
  is_open_ = of_members.size() > of_faces.size();
  rise_ = median(is_open_ ? of_members : of_faces);
}

/// What has been found at some places of a line.
struct LaidTrack::SeatCount {
  std::size_t faces = 0, lone_beams = 0;
  std::map<Seat, std::vector<double>> gaps;
};

void LaidTrack::count_members(Location place, SeatCount& count) const {
  for (const Seat seat : {Seat::girders, Seat::cross_girders, Seat::skew_girders}) {
    if (!is_open_ && seat != Seat::girders) return;
    const std::vector<Contact> contacts = cut(place, seat);
    if (const Contact* one = straddling(contacts)) {
      count.gaps[seat].push_back(one[1].distance - one->distance);
    } else if (seat == Seat::girders && !contacts.empty()) {
      count.gaps[Seat::cantilever].push_back(std::abs(nearest_of(contacts).distance));
      count.lone_beams += second_of(contacts) == nullptr ? 1 : 0;
    }
  }
}

// One seat serves the whole line. So a rail is off the deck where it passes a skew end.
std::optional<TrackLine> LaidTrack::seated(double offset) const {
  SeatCount count;
  for (const double x : trial_places()) {
    if (!is_open_ && surface_->face_at(point({x, offset}), levels_at(x))) {
      ++count.faces;
    } else {
      count_members({x, offset}, count);
    }
  }
  auto& [faces, lone_beams, gaps] = count;
  const std::vector<double>& aside = gaps[Seat::cantilever];
  std::size_t most = faces;
  for (const auto& [seat, found] : gaps) most = std::max(most, found.size());
  if (most == 0) return std::nullopt;
  if (faces == most) return TrackLine{offset, Seat::face};
  const bool has_girders = gaps[Seat::girders].size() >= std::max<std::size_t>(aside.size(), 1);
  const double gap = has_girders ? median(gaps[Seat::girders]) : HUGE_VAL;
  for (const Seat seat : {Seat::cross_girders, Seat::skew_girders}) {
    if (2 * gaps[seat].size() > most && gap > sleeper_length && median(gaps[seat]) < gap)
      return TrackLine{offset, seat, median(gaps[seat])};
  }
  if (has_girders) return TrackLine{offset, Seat::girders, gap};
  return TrackLine{.offset = offset,
                   .seat = Seat::cantilever,
                   .gap = aside.empty() ? 0 : median(aside),
                   .needs_slopes = 2 * lone_beams > aside.size()};
}

std::optional<Interpolation> LaidTrack::seat_at(const TrackLine& line, double x) const {
  const Location place{x, line.offset};
  if (line.seat == Seat::face) {
    auto face = surface_->face_at(point(place), levels_at(x));
    return face ? std::optional(std::move(face->interpolation)) : std::nullopt;
  }
  if (line.seat == Seat::cross_girders || line.seat == Seat::skew_girders) {
    const std::vector<Contact> contacts = cut(place, line.seat);
    if (const Contact* one = straddling(contacts)) return between_girders(contacts, one);
  }
  const std::vector<Contact> contacts = cut(place, Seat::girders);
  if (contacts.empty()) return std::nullopt;
  if (const Contact* one = straddling(contacts)) return between_girders(contacts, one);
  const Contact& nearest = nearest_of(contacts);
  if (line.seat == Seat::cantilever && std::abs(nearest.distance) < line.gap + 1)
    return rigid_section(contacts, to_the_left(alignment_.tangent(start_ + x)));
  // At a skew end, one girder starts before the other.
  if (line.seat == Seat::girders && std::abs(nearest.distance) <= 0.501 * line.gap)
    return nearest.interpolation;
  return std::nullopt;
}

double LaidTrack::past_abutment(const TrackLine& line, double from, double to) const {
  const double step = std::copysign(0.05, to - from);
  double start = from;
  Interpolation last;
  for (int i = 0; is_still_ && i < (to - from) / step; ++i) {
    const double x = from + i * step;
    const auto here = seat_at(line, x);
    if (!here) continue;
    if (!last.empty() && !share_a_node(last, *here)) {
      start = edge_between(x, x - step, [&](double own) {
        return share_a_node(seat_at(line, own).value_or(Interpolation()), *here);
      });
    }
    if (!std::ranges::all_of(*here, is_still_, &NodeShare::node)) return start;
    last = *here;
  }
  return from;
}

void LaidTrack::find_extent(TrackLine& line) const {
  const auto is_on_deck = [&](double x) { return seat_at(line, x).has_value(); };
  // Only the path itself leads over a joint's gap.
  const auto end_from = [&](const double start, double step, double path_end) {
    double on = start;
    for (int i = 1; std::copysign(1.0, step) * (on - path_end) <= path_extension; ++i) {
      const double x = start + i * step;
      const bool is_on_path = (x - path_end) / step < 0;
      if (std::abs(x - on) > (is_on_path ? widest_joint : 1.5 * std::abs(step)))
        return edge_between(on, on + step, is_on_deck);
      if (is_on_deck(x)) on = x;
    }
    return on;
  };
  std::vector<double> places = trial_places();
  std::erase_if(places, std::not_fn(is_on_deck));
  if (places.empty()) throw InputError("misses the deck");
  const double from = end_from(places.front(), -0.1, path().from);
  const double to = end_from(places.front(), 0.1, path().to);
  if (to < places.back()) {
    throw InputError("leaves the deck from {:.4g} to {:.4g} m along its path", start_ + to,
                     start_ + *std::ranges::upper_bound(places, to));
  }
  line.on_deck = {past_abutment(line, from, to), past_abutment(line, to, from)};
  line.left_out = (to - from) - (line.on_deck.to - line.on_deck.from);
}

std::optional<TrackLine> LaidTrack::line_at(double offset) const try {
  std::optional<TrackLine> line = seated(offset);
  if (line) find_extent(*line);
  return line;
} catch (const InputError&) {
  return std::nullopt;
}

// A narrow deck is a beam that stands for a wider one. A wide one must lie under the rails.
TrackLine LaidTrack::rail_at(double offset) const {
  constexpr double widest_beam = 3, off_a_slab = 0.05, off_a_girder = 1.5;
  std::optional<TrackLine> line = seated(offset);
  if (!line) throw InputError("misses the deck");
  find_extent(*line);
  if (line->seat != Seat::cantilever) return *line;
  const auto girders =
      cut({std::midpoint(line->on_deck.from, line->on_deck.to), offset}, Seat::girders);
  if (girders.empty() || girders.back().distance - girders.front().distance < widest_beam ||
      line->gap < (nearest_of(girders).is_on_a_bar ? off_a_girder : off_a_slab))
    return *line;
  throw InputError("misses the deck: its {} is {:.3g} m beyond the edge",
                   offset == 0 ? "centre" : "rail", line->gap);
}

double LaidTrack::next_on_deck(const TrackLine& line, double x, double direction) const {
  constexpr double step = 0.02;
  for (int i = 0; i * step < widest_joint; ++i) {
    if (const double own = x + direction * i * step; seat_at(line, own)) return own;
  }
  return x;
}

// At a joint, the nearer side stands in.
Interpolation LaidTrack::deflection(const TrackLine& line, double x) const {
  constexpr double step = 0.02;
  x = std::clamp(x, line.on_deck.from, line.on_deck.to);
  for (int i = 0; i * step < widest_joint; ++i) {
    for (const double side : {-step, step}) {
      if (auto found = seat_at(line, x + i * side)) return std::move(*found);
    }
  }
  return {};
}

}  // namespace viaduct::bridge
