// A probability that has been estimated, and how sure that is.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace viaduct {

struct Exceedance {
  double probability = 0;
  double low = 0, high = 0;                 ///< the 95 % interval
  std::optional<double> reliability_index;  ///< absent where it is infinite

  /// Half the interval's width, over the probability.
  [[nodiscard]] double precision() const { return (high - low) / (2 * probability); }
};

/// Whatever the method, it is taken for the share that failed of some independent samples.
struct Estimate {
  double probability = 0;
  double worth = 0;  ///< how many those would be

  static Estimate counted(std::int64_t failing, std::int64_t samples);
  /// The variance is itself estimated, with so many degrees of freedom.
  static Estimate with_variance(double probability, double variance, double freedom);
  /// From the samples that failed in each scramble of a sequence.
  static Estimate scrambled(std::span<const std::int64_t> failing, std::int64_t samples);
  /// The mean of independent ones.
  static Estimate pooled(std::span<const Estimate> parts);

  /// Clopper and Pearson's, as Korn and Graubard (1998) extend it to any worth.
  [[nodiscard]] Exceedance interval() const;
};

/// By speed: of failing at that speed or at a lower one.
using Fragility = std::vector<Estimate>;

}  // namespace viaduct
