// Importance sampling: trials drawn where failures lie, and weighted by how likely they really are.
#pragma once

#include "reliability/mixture.hpp"
#include "reliability/unseen.hpp"
#include "reliability/weighted_failures.hpp"

namespace viaduct {

/// What a search is to find, beside the probability at the top speed.
struct Goal {
  std::optional<double> target;  ///< a probability, under which its bounds must be able to reach
  bool seeks_speed = false;      ///< the highest that meets the target
};

/// Adaptive importance sampling, which begins with scouts over the whole space. It follows the
/// failures that they find, and not the slope of the utilisation, so no plateau hides a resonance
/// from it. The limit state must outlive it.
class ImportanceSampler {
 public:
  /// Is shown each trial that counts, with its weight.
  using Witness = std::function<void(const Trial&, const Response&, double weight)>;

  /// How many trials find the failures before any counts, if so many are to count.
  static std::int64_t exploring_trials(std::int64_t samples);

  /// Explores, for a first round of so many samples. `leads` are points near which another method
  /// has found failures.
  ImportanceSampler(const LimitState& state, const Goal& goal, std::vector<WeightedPoint> leads,
                    std::int64_t samples, std::uint64_t seed);

  void sample(std::int64_t samples, const Witness& witness = {});

  /// From all the samples so far. The top of each interval allows for what they may have missed.
  [[nodiscard]] Fragility fragility() const;

 private:
  /// A trial from which the next mixture learns.
  struct Precedent {
    Normals normals;
    Response response;
    double density = 0;  // of all the precedents, here, over the standard normal one
  };
  /// So many precedents came from this mixture.
  struct Batch {
    Mixture mixture;
    double size = 0;
  };

  /// The worst first.
  [[nodiscard]] std::vector<const Precedent*> by_severity(int min_onset) const;
  [[nodiscard]] Normals trend() const;
  [[nodiscard]] Mixture next_mixture() const;
  [[nodiscard]] std::vector<std::pair<int, double>> shares_of_speeds() const;
  void aim_at(int speed, double share, Mixture& mixture) const;
  [[nodiscard]] bool is_learning() const;
  void run_batch(std::int64_t size, const Witness& witness);
  void learn(std::vector<Trial> trials, std::span<const Response> responses);

  const LimitState* state_;
  Goal goal_;
  std::vector<WeightedPoint> leads_;
  std::uint64_t seed_;
  std::int64_t batch_size_, drawn_ = 0;
  Normals trend_;
  Mixture mixture_;
  std::vector<Batch> batches_;
  std::vector<Precedent> precedents_;
  ScoutCount scouts_;
  std::optional<NoiseTail> noise_;
  WeightedFailures failures_;
};

}  // namespace viaduct
