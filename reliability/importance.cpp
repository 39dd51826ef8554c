// Importance sampling.
#include "reliability/importance.hpp"

namespace viaduct {
namespace {

/// Normal distributions around the design points. A wider one around each bounds the weights where
/// the limit curves back, and one around the origin may come upon failures that FORM has missed.
class Mixture {
 public:
  Mixture(std::span<const DesignPoint> points, std::size_t dimensions) {
    constexpr double least_index = 0.5;
    constexpr double near_share = 0.7, wide_share = 0.2;
    if (points.empty() || points.front().index < least_index) {
      parts_.push_back({Normals(dimensions), 1, 1});
      return;
    }
    // The root of its probability, so that a point which FORM underrates still gets samples.
    const auto claim = [](const DesignPoint& point) { return std::sqrt(normal_cdf(-point.index)); };
    double total = 0;
    for (const DesignPoint& point : points) total += claim(point);
    const double wide = 1 + std::min(1.0, std::sqrt(3.0 / static_cast<double>(dimensions)));
    for (const DesignPoint& point : points) {
      parts_.push_back({point.normals, 1, near_share * claim(point) / total});
      parts_.push_back({point.normals, wide, wide_share * claim(point) / total});
    }
    parts_.push_back({Normals(dimensions), wide, 1 - near_share - wide_share});
  }

  [[nodiscard]] Normals place(const Normals& drawn, double choice) const {
    auto part = parts_.begin();
    for (; part + 1 != parts_.end() && choice > part->share; ++part) choice -= part->share;
    return shifted(part->centre, part->spread, drawn);
  }

  /// The standard normal's density over its own.
  [[nodiscard]] double weight(const Normals& point) const {
    double ratio = 0;
    for (const auto& [centre, spread, share] : parts_) {
      const Normals offset = shifted(point, -1, centre);
      ratio +=
          share * std::exp((inner(point, point) - inner(offset, offset) / (spread * spread)) / 2 -
                           static_cast<double>(point.size()) * std::log(spread));
    }
    return 1 / ratio;
  }

 private:
  struct Part {
    Normals centre;
    double spread, share;
  };

  std::vector<Part> parts_;
};

}  // namespace

void WeightedFailures::add(const Response& response, double weight) {
  ++trials_;
  is_plain_ = is_plain_ && weight == 1;
  heaviest_ = std::max(heaviest_, weight);
  if (response.onset == std::ssize(sums_)) return;
  Sums& own = sums_[response.onset];
  own.weights += weight;
  own.squares += std::pow(weight, 2);
  own.fourths += std::pow(weight, 4);
}

// Weights may be all but equal, so the variance allows for two more that differ by their own size.
Fragility WeightedFailures::fragility(double shared_variance) const {
  const auto trials = static_cast<double>(trials_);
  Fragility found;
  Sums sum;
  for (const Sums& own : sums_) {
    sum = {sum.weights + own.weights, sum.squares + own.squares, sum.fourths + own.fourths};
    if (is_plain_ || sum.fourths == 0) {
      found.push_back(Estimate::counted(std::llround(sum.weights), trials_));
      continue;
    }
    const double mean = sum.weights / trials;
    const double scatter =
        sum.squares - mean * sum.weights + 2 * std::pow(sum.squares / sum.weights, 2);
    found.push_back(
        Estimate::with_variance(mean, scatter / (trials * trials) + shared_variance * mean * mean,
                                2 * sum.squares * sum.squares / sum.fourths + 2));
  }
  // A failure that was not seen would have weighed what those did that were, or else the most.
  const double unseen = sum.fourths > 0 ? sum.squares / sum.weights : heaviest_;
  for (Estimate& estimate : found) {
    if (estimate.probability == 0) estimate.worth = trials / unseen;
  }
  return found;
}

Fragility sample_by_importance(const LimitState& state, std::span<const DesignPoint> points,
                               std::int64_t samples, std::uint64_t seed) {
  const Mixture mixture(points, state.dimensions);
  WeightedFailures failures(state.speeds);
  for (std::int64_t number = 0; number < samples;) {
    std::vector<Trial> trials;
    for (; number < samples && std::ssize(trials) < batch_of(state); ++number) {
      Trial& trial = trials.emplace_back(drawn_trial(state.dimensions, seed, number));
      trial.normals = mixture.place(trial.normals, uniform_draw(seed, number, state.dimensions));
    }
    for (auto trial = trials.begin(); const Response& response : state.respond(trials))
      failures.add(response, mixture.weight(trial++->normals));
  }
  return failures.fragility();
}

}  // namespace viaduct
