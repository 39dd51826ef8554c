// The first-order reliability method.
//
// Each resonance may have a design point of its own. So rays from the origin first find where the
// limit lies in many directions, and a search starts from each of the nearest that lie well apart.
#include "reliability/form.hpp"

#include <optional>

namespace viaduct {
namespace {

constexpr double farthest_point = 8;

/// The logarithm of the utilisation: zero at the limit, and nearer to a plane than the utilisation.
std::vector<double> heights(const LimitState& state, const std::vector<Normals>& points) {
  std::vector<Trial> trials;
  trials.reserve(points.size());
  for (const Normals& point : points) trials.push_back({point});
  std::vector<double> found;
  for (const Response& response : state.respond(trials))
    found.push_back(response.log_utilisation());
  return found;
}

std::vector<Normals> ray_directions(std::size_t dimensions, std::uint64_t seed) {
  constexpr std::size_t max_axes = 8;
  constexpr int drawn_rays = 16;
  std::vector<Normals> rays;
  for (std::size_t i = 0; dimensions <= max_axes && i < dimensions; ++i)
    rays.push_back(axis_of(dimensions, i));
  for (int i = 0; dimensions > 1 && i < drawn_rays; ++i)
    rays.push_back(direction_of(sobol_normals(dimensions, seed, i * scrambles)));
  for (std::size_t i = rays.size(); i-- > 0;) rays.push_back(scaled(rays[i], -1));
  return rays;
}

/// Where they first cross the limit, nearest first, out to a little beyond the nearest.
std::vector<Normals> ray_crossings(const LimitState& state, double at_origin, std::uint64_t seed) {
  std::vector<Normals> rays = ray_directions(state.dimensions, seed);
  std::vector<double> before(rays.size(), at_origin);
  std::vector<Normals> crossings;
  for (int radius = 1, last = farthest_point; radius <= last && !rays.empty(); ++radius) {
    std::vector<Normals> points;
    points.reserve(rays.size());
    for (const Normals& ray : rays) points.push_back(scaled(ray, radius));
    std::vector<double> now = heights(state, points);
    for (auto i = std::ssize(rays); i-- > 0;) {
      if ((now[i] > 0) == (at_origin > 0)) continue;
      crossings.push_back(scaled(rays[i], radius - now[i] / (now[i] - before[i])));
      last = std::min(last, radius + 2);
      rays.erase(rays.begin() + i);
      now.erase(now.begin() + i);
    }
    before = std::move(now);
  }
  std::ranges::stable_sort(crossings, {}, length_of);
  return crossings;
}

/// By wide differences, which pass over the ripples that a sweep's separate speeds make.
Normals gradient_at(const LimitState& state, const Normals& point) {
  constexpr double step = 0.2;
  std::vector<Normals> points;
  for (std::size_t i = 0; i < point.size(); ++i) {
    for (const double side : {-step, step})
      points.push_back(shifted(point, side, axis_of(point.size(), i)));
  }
  const std::vector<double> found = heights(state, points);
  Normals gradient(point.size());
  for (std::size_t i = 0; i < point.size(); ++i)
    gradient[i] = (found[2 * i + 1] - found[2 * i]) / (2 * step);
  return gradient;
}

/// Hasofer, Lind, Rackwitz and Fiessler's steps, shortened until Zhang and Der Kiureghian's merit
/// falls. None if they end away from the limit.
std::optional<Normals> search_from(const LimitState& state, Normals point) {
  constexpr int max_steps = 25;
  constexpr double settled = 2e-3;
  constexpr double near_the_limit = 0.1;
  double height = heights(state, {point}).front();
  double slope = 0;
  for (int step = 0; step < max_steps; ++step) {
    const Normals gradient = gradient_at(state, point);
    slope = length_of(gradient);
    if (slope == 0) return std::nullopt;
    const double distance = (inner(gradient, point) - height) / slope;
    const double bounded = std::clamp(distance, -farthest_point, farthest_point);
    const Normals move = shifted(scaled(gradient, bounded / slope), -1, point);
    if (length_of(move) < settled) break;
    const auto merit = [weight = 2 * std::max({length_of(point), std::abs(bounded), 1.0}) / slope](
                           const Normals& at, double its_height) {
      return inner(at, at) / 2 + weight * std::abs(its_height);
    };
    std::vector<Normals> points;
    for (const double share : {1.0, 0.5, 0.25, 0.1, 0.03})
      points.push_back(shifted(point, share, move));
    const std::vector<double> found = heights(state, points);
    const Normals before = point;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (merit(points[i], found[i]) >= merit(point, height)) continue;
      point = points[i];
      height = found[i];
    }
    if (point == before) break;
  }
  return std::abs(height) < near_the_limit * slope ? std::optional(point) : std::nullopt;
}

}  // namespace

std::vector<DesignPoint> find_design_points(const LimitState& state, std::uint64_t seed) {
  constexpr std::size_t max_starts = 6;
  constexpr double cosine_apart = 0.8;
  constexpr double distance_apart = 1;
  constexpr double min_share = 0.01;
  const Normals origin(state.dimensions);
  const double at_origin = heights(state, {origin}).front();
  std::vector<Normals> starts;
  for (const Normals& crossing : ray_crossings(state, at_origin, seed)) {
    const auto is_apart = [&](const Normals& other) {
      return inner(direction_of(crossing), direction_of(other)) < cosine_apart;
    };
    if (starts.size() < max_starts && std::ranges::all_of(starts, is_apart))
      starts.push_back(crossing);
  }
  // A search that starts on an axis of symmetry may end at a saddle.
  const Normals nudge = scaled(direction_of(drawn_trial(state.dimensions, seed, 0).normals), 0.2);
  std::vector<Normals> ends;
  if (const auto end = search_from(state, nudge)) ends.push_back(*end);
  for (const Normals& start : starts)
    ends.push_back(search_from(state, shifted(start, 1, nudge)).value_or(start));
  std::ranges::stable_sort(ends, {}, length_of);

  std::vector<DesignPoint> kept;
  for (const Normals& end : ends) {
    const auto is_apart = [&](const DesignPoint& other) {
      return length_of(shifted(end, -1, other.normals)) > distance_apart;
    };
    const double distance = length_of(end);
    if (normal_cdf(-distance) > min_share * normal_cdf(-length_of(ends.front())) &&
        std::ranges::all_of(kept, is_apart))
      kept.push_back({end, at_origin > 0 ? -distance : distance});
  }
  return kept;
}

}  // namespace viaduct
