// The speed profile of a route. At a constant acceleration a, v² changes by 2a in each metre, so
// all that follows is linear in v².
#include "bridge/study/speed_profile.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace viaduct::bridge {
namespace {

constexpr double rounding = 1e-6;

double squared(double speed) { return speed * speed; }

/// The highest v² that is allowed from each of some places to the next.
struct Ceiling {
  std::vector<double> places, squares;
};

/// `holds(i)` says whether a bridge's own restriction counts. The route runs on for `margin`.
Ceiling ceiling_of(std::span<const Restriction> bridges, double margin, const auto& holds) {
  struct Limit {
    double from, to, square;
  };
  std::vector<Limit> limits;
  double start = bridges.front().chainage - margin;
  for (std::size_t i = 0; i < bridges.size(); ++i) {
    const auto [chainage, length, line_speed, permitted_speed] = bridges[i];
    const double speed = holds(i) ? permitted_speed : line_speed;
    const bool is_last = i + 1 == bridges.size();
    const bool changes = is_last || bridges[i + 1].line_speed != line_speed;
    if (changes || speed < line_speed || (i > 0 && bridges[i - 1].line_speed != line_speed))
      limits.push_back({chainage - length / 2, chainage + length / 2, squared(speed)});
    if (!changes) continue;
    const double end =
        is_last ? chainage + margin : std::midpoint(chainage, bridges[i + 1].chainage);
    limits.push_back({std::exchange(start, end), end, squared(line_speed)});
  }
  Ceiling ceiling;
  std::vector<double>& places = ceiling.places;
  for (const Limit& limit : limits) places.insert(places.end(), {limit.from, limit.to});
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  ceiling.squares.assign(places.size() - 1, HUGE_VAL);
  for (const auto [from, to, square] : limits) {
    for (std::size_t i = std::ranges::lower_bound(places, from) - places.begin(); places[i] < to;
         ++i)
      ceiling.squares[i] = std::min(ceiling.squares[i], square);
  }
  return ceiling;
}

/// Between two places, the train speeds up, keeps to the ceiling, and brakes.
std::vector<ProfilePoint> run_under(const Ceiling& ceiling, Traction traction) {
  const auto& [places, squares] = ceiling;
  const double gain = 2 * traction.accelerating;
  const double loss = 2 * traction.braking;
  std::vector<double> at(places.size(), squares.front());
  for (std::size_t i = 1; i < at.size(); ++i)
    at[i] = std::min({at[i - 1] + gain * (places[i] - places[i - 1]), squares[i - 1],
                      squares[std::min(i, squares.size() - 1)]});
  for (std::size_t i = at.size() - 1; i-- > 0;)
    at[i] = std::min(at[i], at[i + 1] + loss * (places[i + 1] - places[i]));

  std::vector<ProfilePoint> points{{places.front(), std::sqrt(at.front())}};
  const auto add = [&](double chainage, double square) {
    if (chainage > points.back().chainage + rounding)
      points.push_back({chainage, std::sqrt(square)});
  };
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const double length = places[i + 1] - places[i];
    const double top = std::min(
        squares[i], (gain * loss * length + loss * at[i] + gain * at[i + 1]) / (gain + loss));
    add(places[i] + (top - at[i]) / gain, top);
    add(places[i + 1] - (top - at[i + 1]) / loss, top);
    add(places[i + 1], at[i + 1]);
  }
  return points;
}

double seconds_of(std::span<const ProfilePoint> points) {
  double seconds = 0;
  for (std::size_t i = 1; i < points.size(); ++i)
    seconds += (points[i].chainage - points[i - 1].chainage) /
               std::midpoint(points[i].speed, points[i - 1].speed);
  return seconds;
}

bool is_reached(const Restriction& bridge, std::span<const ProfilePoint> points) {
  const auto first = std::ranges::lower_bound(points, bridge.chainage - bridge.length / 2 - 1, {},
                                              &ProfilePoint::chainage);
  const auto end = std::ranges::upper_bound(points, bridge.chainage + bridge.length / 2 + 1, {},
                                            &ProfilePoint::chainage);
  return std::any_of(first, end, [&](ProfilePoint point) {
    return std::abs(point.speed - bridge.permitted_speed) < rounding;
  });
}

/// Of points in a straight line, only the ends stay.
void keep_corners(std::vector<ProfilePoint>& points) {
  const auto slope = [](ProfilePoint from, ProfilePoint to) {
    return (squared(to.speed) - squared(from.speed)) / (to.chainage - from.chainage);
  };
  std::size_t kept = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (i + 1 == points.size() ||
        std::abs(slope(points[kept], points[i]) - slope(points[i], points[i + 1])) > 1e-3)
      points[++kept] = points[i];
  }
  points.resize(kept + 1);
}

/// Beyond the outermost bridges, only braking and speeding up are shown.
void trim_ends(std::span<const Restriction> bridges, std::vector<ProfilePoint>& points) {
  const double start = bridges.front().chainage - bridges.front().length / 2;
  const double end = bridges.back().chainage + bridges.back().length / 2;
  if (points[1].chainage < start + rounding) {
    points.erase(points.begin());
  } else {
    points.front().chainage = start;
  }
  if (points.end()[-2].chainage > end - rounding) {
    points.pop_back();
  } else {
    points.back().chainage = end;
  }
}

}  // namespace

// Curing a bridge changes the run only within the distances of braking and of speeding up again.
SpeedProfile speed_profile(std::span<const Restriction> bridges, Traction traction) {
  const double fastest =
      squared(std::ranges::max(bridges, {}, &Restriction::line_speed).line_speed);
  const double reach = fastest / 2 / traction.accelerating + fastest / 2 / traction.braking +
                       std::ranges::max(bridges, {}, &Restriction::length).length;
  const auto run = [&](std::span<const Restriction> some, const auto& holds) {
    return run_under(ceiling_of(some, reach, holds), traction);
  };
  const auto all = [](std::size_t /*any*/) { return true; };
  const auto none = [](std::size_t /*any*/) { return false; };
  SpeedProfile profile{run(bridges, all), 0, {}};
  profile.seconds_lost = seconds_of(profile.points) - seconds_of(run(bridges, none));
  for (std::size_t i = 0; i < bridges.size(); ++i) {
    const Restriction& bridge = bridges[i];
    if (bridge.permitted_speed >= bridge.line_speed || !is_reached(bridge, profile.points))
      continue;
    const auto first =
        std::ranges::lower_bound(bridges, bridge.chainage - reach, {}, &Restriction::chainage);
    const auto end =
        std::ranges::upper_bound(bridges, bridge.chainage + reach, {}, &Restriction::chainage);
    const std::span near(first - (first != bridges.begin() ? 1 : 0),
                         end + (end != bridges.end() ? 1 : 0));
    const auto is_it = [&](std::size_t other) { return &near[other] == &bridge; };
    const auto saving = [&](const auto& before, const auto& after) {
      return std::max(0.0, seconds_of(run(near, before)) - seconds_of(run(near, after)));
    };
    profile.bottlenecks.push_back({i, saving(all, std::not_fn(is_it)), saving(is_it, none)});
  }
  std::ranges::stable_sort(profile.bottlenecks, std::greater(), [](const Bottleneck& one) {
    return std::pair(std::round(one.seconds_won / rounding), one.seconds_alone);
  });
  keep_corners(profile.points);
  trim_ends(bridges, profile.points);
  return profile;
}

}  // namespace viaduct::bridge
