// A probability that has been estimated, and how sure that is.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace viaduct {

/// A probability of failure, as it is reported.
struct Exceedance {
  double probability = 0;
  double low = 0, high = 0;                 ///< the 95 % interval
  std::optional<double> reliability_index;  ///< absent where it is infinite

  /// Half the interval's width, over the probability.
  [[nodiscard]] double precision() const { return (high - low) / (2 * probability); }
};

/// An estimated probability, taken for the share that failed of some independent samples, whatever
/// the method.
struct Estimate {
  double probability = 0;
  double worth = 0;  ///< how many those would be
  /// The top of the interval, where more than the samples' scatter decides it.
  std::optional<double> high{};

  static Estimate counted(std::int64_t failing, std::int64_t samples);
  /// The variance is itself estimated, with so many degrees of freedom.
  static Estimate with_variance(double probability, double variance, double freedom);
  /// From the samples that failed in each scramble of a sequence.
  static Estimate scrambled(std::span<const std::int64_t> failing, std::int64_t samples);
  /// The mean of independent ones, which all may have missed the same failures.
  static Estimate pooled(std::span<const Estimate> parts);

  /// With a top that allows for failures of this probability, beside those that were seen.
  [[nodiscard]] Estimate allowing(double missed) const;
  /// What its top allows for in that way.
  [[nodiscard]] double unseen() const;
  /// With its top raised by this probability, whatever it allows for already.
  [[nodiscard]] Estimate widened(double unknown) const;

  /// Clopper and Pearson's, as Korn and Graubard (1998) extend it to any worth.
  [[nodiscard]] Exceedance interval() const;
};

/// By speed: of failing at that speed or at a lower one.
using Fragility = std::vector<Estimate>;

/// Failure by one speed is failure by every higher speed, whose bound therefore holds for it too.
Fragility tightened(Fragility fragility);

/// Whether a search has missed failures that its cross-check found.
bool is_overruled(const Estimate& search, const Estimate& check);
/// Of two independent estimates. A search can only lose probability, so where they disagree the
/// higher stands. Otherwise they are averaged, and what the check allows for the unseen is kept.
Estimate cross_checked(const Estimate& search, const Estimate& check);

}  // namespace viaduct
