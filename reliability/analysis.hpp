// What a case asks of its reliability, and the answers.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "reliability/form.hpp"
#include "reliability/sensitivity.hpp"
#include "reliability/subset.hpp"
#include "reliability/surrogate.hpp"

namespace viaduct {

/// A sampling method for the probability of failure.
/// The first three count failures among a study's own samples. The others seek rare ones by trials.
enum class Scheme { monte_carlo, latin_hypercube, sobol, subset, importance, surrogate };
constexpr std::array<std::string_view, 6> scheme_names{
    "monte_carlo", "latin_hypercube", "sobol", "subset", "importance", "surrogate"};
constexpr std::array<std::int64_t, 6> usual_samples{100, 100, 128, 4000, 2000, 500};

/// The property of a bridge that a retrofit increases.
enum class Remedy { damping, mass, stiffness };
constexpr std::array<std::string_view, 3> remedy_names{"damping", "mass", "stiffness"};

/// A remedy and its amount.
/// Damping is added in percent of the critical, and the others in percent of what the bridge has.
struct Retrofit {
  Remedy remedy{};
  double percent = 0;

  void serialize(auto& archive) { archive(remedy, percent); }
};

/// Where an interval lies: all at or under the target, all above it, or across it.
enum class Settlement { met, missed, open };

/// What a case asks of its reliability.
struct ReliabilityOptions {
  Scheme scheme = Scheme::monte_carlo;
  std::int64_t samples = 1;  ///< in a round, or in each of its levels
  /// More rounds follow until the interval is as narrow as this, or `max_samples` are spent.
  std::optional<double> precision;
  std::int64_t max_samples = 0;
  std::optional<double> target_index;
  std::int64_t sensitivity_samples = 0;
  std::vector<Remedy> remedies;
  bool settles = false;  ///< the case named no method and no number of samples

  [[nodiscard]] bool seeks_rare_failures() const { return scheme >= Scheme::subset; }
  [[nodiscard]] double target() const { return normal_cdf(-target_index.value()); }
  [[nodiscard]] Settlement settlement(const Estimate& estimate) const;
  [[nodiscard]] bool is_met_by(const Estimate& estimate) const {
    return settlement(estimate) == Settlement::met;
  }
  [[nodiscard]] bool is_precise(const Estimate& estimate) const {
    return !precision || estimate.interval().precision() <= *precision;
  }
  /// Of a scheme that counts: how many samples to go on to. No more, if these will do.
  [[nodiscard]] std::int64_t next_goal(std::int64_t samples_done, const Estimate& estimate) const;
  /// A rough guess.
  [[nodiscard]] std::int64_t expected_trials(std::size_t dimensions) const;

  void serialize(auto& archive) {
    archive(scheme, samples, precision, max_samples, target_index, sensitivity_samples, remedies,
            settles);
  }
};

/// The probability of failure by speed, and what the method that found it has to show.
struct RareFailures {
  Fragility fragility;
  std::vector<SubsetLevel> levels;  ///< of the first round
  std::vector<DesignPoint> design_points;
  std::optional<SurrogateRecord> surrogate;
  /// The method that gave the probability at the top speed. It is `importance` after `settle`, and
  /// where the cross-check overruled the method that was asked for.
  Scheme scheme = Scheme::monte_carlo;
  bool is_cross_checked = false;  ///< by importance sampling, whose trials count in the result
};

/// A way of failing that comes near its limit, but hardly varies, would hide another from a search.
/// Raised to these powers, their utilisations all scatter alike, and fail where they did.
std::vector<double> levelling_powers(std::span<const LimitState> ways, std::uint64_t seed);

/// By the options' scheme. Importance sampling cross-checks every subset simulation, and takes over
/// from a surrogate that has no answer. The fitter is called only for a surrogate.
RareFailures seek_failures(const ReliabilityOptions& reliability_options, const LimitState& state,
                           const Fitter& fit, std::uint64_t seed);

constexpr std::int64_t min_settling_trials = 1500;

/// Goes on until the probability at the top speed is clear of the options' target and the highest
/// speed that meets the target is known, or until `max_trials` are spent.
RareFailures settle(const ReliabilityOptions& reliability_options, const LimitState& state,
                    std::int64_t max_trials, std::uint64_t seed);

/// How many plain samples `confirm_by_counting` draws at first.
std::int64_t confirming_samples(const ReliabilityOptions& reliability_options);

/// A search can miss a way of failing, and plain Monte Carlo sampling cannot. So the highest speed
/// that meets the target is tried by counting. If that shows more failures than the search allows,
/// a longer count replaces the search.
void confirm_by_counting(const ReliabilityOptions& reliability_options, const LimitState& state,
                         std::uint64_t seed, RareFailures& found);

/// The amounts of a remedy that were tried, and the least that was enough.
struct RemedySearch {
  Remedy remedy{};
  std::vector<std::pair<double, Estimate>> tried;  ///< by rising percent
  std::optional<double> min_percent;               ///< of those that meet the target
};

/// The probability with one amount of a remedy, as far as is needed to compare it with the target.
Estimate estimate_treated(const ReliabilityOptions& reliability_options, const LimitState& treated,
                          const Fitter& fit, std::uint64_t seed);

/// Doubles the amount until it meets the target, and then halves the last step four times.
/// `untreated` is the probability with none.
RemedySearch search_remedy(const ReliabilityOptions& reliability_options, Remedy remedy,
                           const Estimate& untreated,
                           const std::function<LimitState(Retrofit)>& treated, const Fitter& fit,
                           std::uint64_t seed);

}  // namespace viaduct
