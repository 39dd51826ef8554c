// The places under a model's tracks where the checks read it.
#include "bridge/fe/track_probes.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "bridge/decks/mesh.hpp"
#include "bridge/decks/readings.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

constexpr int lines_across = 17;
constexpr double closest_points = 0.15, most_stations = 4000;
/// Of the largest response of any mode: by so much may a peak lie above the points beside it.
constexpr double peak_tolerance = 0.005;

/// Of so many places, the few between whose chords every value lies within the tolerance.
/// `miss(from, to, between)` says how far the farthest value at one place is from a chord.
std::vector<std::size_t> thinned(std::size_t count, double tolerance, const auto& miss) {
  std::vector<std::size_t> kept{0};
  for (std::size_t to = 2; to < count; ++to) {
    const auto is_far = [&](std::size_t between) {
      return miss(kept.back(), to, between) > tolerance;
    };
    if (std::ranges::any_of(std::views::iota(kept.back() + 1, to), is_far)) kept.push_back(to - 1);
  }
  if (count > 1) kept.push_back(count - 1);
  return kept;
}

/// The lowest modes on a grid under one track, each times its excitation.
class ShapeGrid {
 public:
  ShapeGrid(std::size_t stations, std::size_t modes) : stations_(stations), modes_(modes) {}

  void add(const SolutionRow& row, std::span<const double> excitations) {
    for (std::size_t m = 0; m < modes_; ++m)
      values_.push_back(static_cast<float>(row[m] * excitations[m]));
  }

  /// The lines and the stations that are needed.
  [[nodiscard]] std::array<std::vector<std::size_t>, 2> needed() const {
    const std::size_t lines = values_.size() / modes_ / stations_;
    const double tolerance =
        peak_tolerance *
        std::abs(std::ranges::max(values_, {}, [](float v) { return std::abs(v); }));
    return {thinned(lines, tolerance, miss_along(stations_, 1, stations_)),
            thinned(stations_, tolerance, miss_along(1, stations_, lines))};
  }

 private:
  /// For points that are `stride` apart, in so many rows that are `pitch` apart.
  [[nodiscard]] std::function<double(std::size_t, std::size_t, std::size_t)> miss_along(
      std::size_t stride, std::size_t pitch, std::size_t rows) const {
    return [=, this](std::size_t from, std::size_t to, std::size_t between) {
      const auto share = static_cast<float>(between - from) / static_cast<float>(to - from);
      float worst = 0;
      for (std::size_t row = 0; row < rows; ++row) {
        const auto at = [&](std::size_t i) {
          return &values_[(row * pitch + i * stride) * modes_];
        };
        for (std::size_t m = 0; m < modes_; ++m) {
          const float chord = at(from)[m] + share * (at(to)[m] - at(from)[m]);
          worst = std::max(worst, std::abs(at(between)[m] - chord));
        }
      }
      return worst;
    };
  }

  std::size_t stations_, modes_;
  std::vector<float> values_;  // by line, station and mode
};

}  // namespace

Location TrackProbes::location(const LaidTrack& track, double x, double offset) const {
  const double spacing = placed_->location_of(track.point({track.length() / 2})).offset;
  const double on_deck = std::clamp(x, 0.0, track.length());
  return {corresponding(on_deck, marks_of(track), structure_->ends_and_supports()) + (x - on_deck),
          std::round(1e3 * (spacing + offset)) / 1e3 + 0.0};
}

Probes TrackProbes::points(double width, std::span<const double> excitations) const {
  Probes probes{Effect::acceleration};
  for (const LaidTrack& track : placed_->tracks) {
    std::vector<TrackLine> lines;
    DeckPart reach{0, track.length()};
    for (int i = 0; i < lines_across; ++i) {
      const auto line = track.line_at(width * (1.0 * i / (lines_across - 1) - 0.5));
      if (!line) continue;
      lines.push_back(*line);
      reach = {std::min(reach.from, line->on_deck.from), std::max(reach.to, line->on_deck.to)};
    }
    const double length = reach.to - reach.from;
    const int count = 2 * pieces(length / 2, std::max(closest_points, length / most_stations));
    const auto x_of = [&](std::size_t i) { return reach.from + length * 1.0 * i / count; };
    ShapeGrid grid(count + 1, excitations.size());
    for (const TrackLine& line : lines) {
      for (int i = 0; i <= count; ++i) grid.add(deflection(track, line, x_of(i)), excitations);
    }
    const auto [kept_lines, kept_stations] = grid.needed();
    for (const std::size_t number : kept_lines) {
      const TrackLine& line = lines[number];
      std::set<double> places;
      for (const std::size_t i : kept_stations)
        places.insert(std::clamp(x_of(i), line.on_deck.from, line.on_deck.to));
      for (const double x : places)
        probes.add(location(track, x, line.offset), deflection(track, line, x));
    }
  }
  return probes;
}

void TrackProbes::add_sags(const LaidTrack& track, Probes& probes) const {
  for (const double x : stations(*structure_, 40, 240)) {
    const double own = on_track(track, x);
    const auto& [right, left] = track.rails();
    probes.add({x, location(track, own).offset},
               (deflection(track, right, own) + deflection(track, left, own)) /
                   (2 * structure_->span_at(x)));
  }
}

// Off the deck the track is level, so the largest is often on a base that starts at a rail's end.
void TrackProbes::add_twists(const LaidTrack& track, Probes& probes) const {
  constexpr double beside = 1e-3;
  const auto height = [&](const TrackLine& rail, double x) {
    return rail.on_deck.holds(x) ? deflection(track, rail, x) : solutions_->zeros();
  };
  const auto rise = [&](const TrackLine& rail, double x) -> SolutionRow {
    return height(rail, x + twist_base / 2) - height(rail, x - twist_base / 2);
  };
  std::set<double> centres;
  for (const double x : stations(*structure_, 40, 240)) centres.insert(on_track(track, x));
  std::vector<double> corners;
  for (const TrackLine& rail : track.rails()) {
    const auto [from, to] = rail.on_deck;
    corners.insert(corners.end(), {from - beside, from + beside, to - beside, to + beside});
    for (const Support& support : structure_->supports)
      corners.push_back(from + on_track(track, support.x));
  }
  for (const double x : corners) {
    for (const double side : {-0.5, 0.5})
      centres.insert(std::round((x + side * twist_base) / beside * 4) * beside / 4);
  }
  for (const double x : centres) {
    const SolutionRow right = rise(track.rails()[0], x);
    const SolutionRow left = rise(track.rails()[1], x);
    probes.add(location(track, x), left - right);
    probes.sums.emplace_back(left + right);
  }
}

// A joint between two decks has some width, and its place is known only nearly.
TrackProbes::End TrackProbes::end_of(const LaidTrack& track, double x, int end) const {
  constexpr double base = 0.4, clear_of_a_joint = 0.2;
  const bool is_outer = x == end * structure_->length();
  const double inwards = end == 0 ? 1 : -1;
  const double clearance = is_outer ? 0 : inwards * clear_of_a_joint;
  SolutionRow mean_deflection = solutions_->zeros();
  SolutionRow mean_slope = solutions_->zeros();
  for (const TrackLine& rail : track.rails()) {
    const double place = std::lerp(rail.on_deck.from, rail.on_deck.to,
                                   is_outer ? end : on_track(track, x) / track.length());
    const double edge =
        is_outer ? place : track.next_on_deck(rail, place + clearance, inwards) - clearance;
    const SolutionRow near = deflection(track, rail, edge + clearance);
    const SolutionRow slope =
        (deflection(track, rail, edge + clearance + inwards * base) - near) / (inwards * base);
    mean_slope += slope / 2.0;
    mean_deflection += (near - clearance * slope) / 2.0;
  }
  return {std::move(mean_deflection), std::move(mean_slope)};
}

// What the part after each place does, less what the part before it does.
void TrackProbes::add_differences(const LaidTrack& track, const std::vector<DeckPart>& parts,
                                  SolutionRow End::*value, Probes& probes) const {
  const double offset = location(track, 0).offset;
  probes.add({0, offset}, solutions_->zeros());
  for (const auto [from, to] : parts) {
    probes.rows.back() += end_of(track, from, 0).*value;
    probes.add({to, offset}, -(end_of(track, to, 1).*value));
  }
}

Probes TrackProbes::of(Effect effect) const {
  Probes probes{effect};
  for (const LaidTrack& track : placed_->tracks) {
    if (effect == Effect::sag) add_sags(track, probes);
    if (effect == Effect::twist) add_twists(track, probes);
    if (effect == Effect::end_angle)
      add_differences(track, structure_->members(), &End::slope, probes);
    if (effect == Effect::end_step)
      add_differences(track, structure_->girders(), &End::deflection, probes);
    if (effect != Effect::rotation) continue;
    for (const auto [from, to] : structure_->girders()) {
      probes.add({from, location(track, 0).offset}, end_of(track, from, 0).slope);
      probes.add({to, location(track, 0).offset}, end_of(track, to, 1).slope);
    }
  }
  return probes;
}

}  // namespace viaduct::bridge
