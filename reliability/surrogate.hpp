// A cheap stand-in for a slow model, which says where to simulate and never what was found.
#pragma once

#include "reliability/estimate.hpp"
#include "reliability/mixture.hpp"
#include "reliability/unseen.hpp"

namespace viaduct {

using Predictor = std::function<double(std::span<const double>)>;
using Fitter = std::function<Predictor(const std::vector<Normals>& points,
                                       const std::vector<double>& values, std::uint64_t seed)>;

/// How a surrogate was trained, and how well it foretold the simulations that followed.
struct SurrogateRecord {
  /// Two utilisations of one trial.
  struct Comparison {
    float predicted, simulated;
  };
  static constexpr std::size_t max_comparisons = 1000;

  std::int64_t training_samples = 0, unseen_samples = 0;
  double squared_errors = 0;            ///< of the logarithm of the utilisation, over the unseen
  std::vector<Comparison> comparisons;  ///< the first of those utilisations

  /// Relative, as a root mean square.
  [[nodiscard]] double error() const {
    return std::sqrt(squared_errors /
                     static_cast<double>(std::max<std::int64_t>(unseen_samples, 1)));
  }
};

/// A network that is fitted to the logarithm of the utilisation. The limit state must outlive it.
class Surrogate {
 public:
  /// Trains on so many simulations: half are scouts, and the rest lie near the limit.
  Surrogate(const LimitState& state, const Fitter& fit, std::optional<double> target,
            std::int64_t samples, std::uint64_t seed);

  /// From so many more simulations, of trials that are likely to fail (Dubourg, Sudret and
  /// Deheeger, 2013). The surrogate's errors widen the interval, and do not move it. None if
  /// failure is not rare, if too few of the trials fail, or if the network calls safe what it has
  /// seen fail.
  std::optional<Fragility> estimate(std::int64_t samples, std::uint64_t seed);

  /// The training points that failed.
  [[nodiscard]] std::vector<WeightedPoint> failures() const;
  [[nodiscard]] const SurrogateRecord& record() const { return record_; }

 private:
  /// The probability that a trial is a suspect, and a sample of those that are.
  struct Suspects {
    Estimate estimate;
    std::vector<Trial> trials;
  };

  [[nodiscard]] Suspects find_suspects(std::int64_t count, std::int64_t candidates,
                                       std::uint64_t seed) const;
  std::vector<Response> learn(std::span<const Trial> trials);
  [[nodiscard]] bool overlooks_failure() const;

  const LimitState* state_;
  ScoutCount scouts_;
  std::vector<Normals> points_;
  std::vector<double> heights_;
  Predictor predict_;
  double doubt_ = 0.05;  // in a prediction's logarithm
  SurrogateRecord record_;
};

}  // namespace viaduct
