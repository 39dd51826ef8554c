// Mixtures of normal distributions, and their fitting by the cross-entropy method.
#include "reliability/mixture.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace viaduct {
namespace {

using Cluster = std::vector<const WeightedPoint*>;

/// Spherical k-means. Each starts from the point farthest from the others' starts, so that a
/// second way of failing has a cluster of its own, however few and light its points are.
std::vector<Cluster> clusters_by_direction(const Cluster& points, std::size_t max_clusters) {
  constexpr int passes = 6;
  std::vector<Normals> directions;
  for (const WeightedPoint* point : points) directions.push_back(direction_of(point->normals));
  std::vector<Normals> axes;
  std::vector<double> cosines(points.size(), -1);
  auto next = std::ranges::max_element(points, {}, &WeightedPoint::weight) - points.begin();
  while (axes.size() < std::min(max_clusters, points.size())) {
    axes.push_back(directions[next]);
    for (std::size_t i = 0; i < points.size(); ++i)
      cosines[i] = std::max(cosines[i], inner(directions[i], axes.back()));
    next = std::ranges::min_element(cosines) - cosines.begin();
  }

  std::vector<Cluster> clusters;
  for (int pass = 0; pass < passes; ++pass) {
    clusters.assign(axes.size(), {});
    std::vector sums(axes.size(), Normals(axes.front().size()));
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto cosine = [&](const Normals& axis) { return inner(axis, directions[i]); };
      const auto nearest = std::ranges::max_element(axes, {}, cosine) - axes.begin();
      clusters[nearest].push_back(points[i]);
      sums[nearest] = shifted(std::move(sums[nearest]), 1, directions[i]);
    }
    std::ranges::transform(sums, axes.begin(), direction_of);
  }
  std::erase(clusters, Cluster());
  return clusters;
}

double weight_of(const Cluster& points) {
  double sum = 0;
  for (const WeightedPoint* point : points) sum += point->weight;
  return sum;
}

/// The weighted mean, made fit for many dimensions, where an error e in a centre multiplies the
/// variance by exp(|e|²). The heaviest weights are clipped (Koblents and Míguez, 2015). The offset
/// from the trend shrinks by James and Stein's factor, but for coordinates that stand out.
Normals centre_of(const Cluster& points, const Normals& trend) {
  constexpr double farthest = 8;
  const std::size_t dimensions = points.front()->normals.size();
  std::vector<double> weights;
  for (const WeightedPoint* point : points) weights.push_back(point->weight);
  const auto clipped = std::max<std::size_t>(std::sqrt(points.size()), 2 * dimensions);
  const auto last = weights.begin() + std::min(clipped, points.size() - 1);
  std::ranges::nth_element(weights, last, std::greater());

  Normals sums(dimensions);
  Normals squares(dimensions);
  double total = 0;
  double squared_weights = 0;
  for (const WeightedPoint* point : points) {
    const double weight = point->weight >= *last ? 1 : point->weight / *last;
    total += weight;
    squared_weights += weight * weight;
    for (std::size_t i = 0; i < dimensions; ++i) {
      sums[i] += weight * point->normals[i];
      squares[i] += weight * point->normals[i] * point->normals[i];
    }
  }
  const Normals mean = scaled(sums, 1 / total);
  Normals shrunk = scaled(trend, inner(trend, mean));
  const Normals offset = shifted(mean, -1, shrunk);
  Normals errors(dimensions);  // squared
  for (std::size_t i = 0; i < dimensions; ++i) {
    const double variance = std::max(1.0, squares[i] / total - mean[i] * mean[i]);
    errors[i] = variance * squared_weights / (total * total);
  }
  const auto kept = [](double square, double error) {
    return square > error ? 1 - error / square : 0;
  };
  const double of_all = kept(inner(offset, offset), std::reduce(errors.begin(), errors.end()));
  for (std::size_t i = 0; i < dimensions; ++i)
    shrunk[i] += offset[i] * std::max(of_all, kept(offset[i] * offset[i], 2 * errors[i]));
  const Normals direction = direction_of(shrunk);
  return scaled(direction, std::min(inner(direction, mean), farthest));
}

}  // namespace

void Mixture::add(Component component) {
  total_ += component.share;
  log_volumes_.push_back(static_cast<double>(component.centre.size()) * std::log(component.spread));
  components_.push_back(std::move(component));
}

void Mixture::add_around(const Normals& centre, double share) {
  constexpr double wide_share = 0.2;
  const double wide = 1 + std::min(0.7, std::sqrt(1.5 / static_cast<double>(centre.size())));
  add({centre, 1, (1 - wide_share) * share});
  add({centre, wide, wide_share * share});
}

// Few clusters have sure centres, and many leave no part out, so there are some of each. A
// cluster's claim is the root of its probability, so that one which is underrated recovers.
void Mixture::add_fitted(std::span<const WeightedPoint> points, const Normals& trend,
                         double share) {
  constexpr std::array<std::size_t, 3> cluster_counts{1, 2, 5};
  constexpr double min_claim = 0.1;
  if (points.empty()) return;
  Cluster all;
  for (const WeightedPoint& point : points) all.push_back(&point);
  const auto claim = [whole = weight_of(all)](const Cluster& cluster) {
    return min_claim + (whole > 0 ? std::sqrt(weight_of(cluster) / whole) : 0);
  };
  for (const std::size_t count : cluster_counts) {
    const std::vector<Cluster> clusters = clusters_by_direction(all, count);
    double claims = 0;
    for (const Cluster& cluster : clusters) claims += claim(cluster);
    for (const Cluster& cluster : clusters)
      add_around(centre_of(cluster, trend),
                 share / cluster_counts.size() * claim(cluster) / claims);
  }
}

const Mixture::Component& Mixture::pick(double choice) const {
  auto own = components_.begin();
  for (choice *= total_; own + 1 != components_.end() && choice > own->share; ++own)
    choice -= own->share;
  return *own;
}

double Mixture::density_ratio(const Normals& point) const {
  const double square = inner(point, point);
  double sum = 0;
  for (auto log_volume = log_volumes_.begin(); const auto& [centre, spread, share] : components_) {
    double distance = 0;
    for (std::size_t i = 0; i < point.size(); ++i)
      distance += (point[i] - centre[i]) * (point[i] - centre[i]);
    sum += share * std::exp((square - distance / (spread * spread)) / 2 - *log_volume++);
  }
  return sum / total_;
}

}  // namespace viaduct
