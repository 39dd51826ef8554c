// The fatigue life of a bridge's details under its traffic, and the check that it gives.
#pragma once

#include <span>
#include <vector>

#include "bridge/checks/appraisal.hpp"
#include "bridge/fatigue/lambda_method.hpp"
#include "bridge/fatigue/passage_damage.hpp"

namespace viaduct::bridge {

/// Miner's sum of one detail, as it grows.
struct Life {
  double past = 0;             ///< at the assessment
  double total = 0;            ///< at the end of the years that the bridge must serve
  double remaining_years = 0;  ///< until it is 1: negative if it was before, and infinite if never

  bool operator<(const Life& other) const { return total < other.total; }
};

/// Of the mean bridge, unless it says otherwise.
struct DetailFatigue {
  double x = 0;
  double lm71_range_mpa = 0;
  std::vector<PassageDamage> passages{};  ///< of each service
  Life life{};
  /// The largest total if the bridge's frequencies are off by up to the tolerance, and that error.
  /// It is that of the samples if they have more, unless the mean bridge's is over 1 already.
  double worst_total = 0, worst_error_percent = 0;
  std::vector<Life> of_samples{};     ///< by rising total, if any input is random
  bool worst_sample_decides = false;  ///< as it does of a file's rows
  std::optional<LambdaCheck> lambda{};
  /// The λ with which that method would give the same damage. It is not finite where it has no
  /// meaning.
  double equivalent_lambda = HUGE_VAL;
  std::vector<std::vector<float>> against_speed{};  ///< a passage's damage, by service

  /// The life that this share of the samples does not exceed in damage.
  [[nodiscard]] const Life& quantile(double share) const;
  /// That which is checked: the mean bridge's, or that which 95 % or all of the samples outlast.
  [[nodiscard]] const Life& design_life() const;
};

/// What a study finds of fatigue. It has no details if none was assessed.
struct FatigueResults {
  std::vector<DetailFatigue> details;
  std::vector<double> speeds_kmh;  ///< of the curves, which a bridge of a line does not have

  [[nodiscard]] const DetailFatigue& worst() const {
    return *std::ranges::max_element(details, std::less(), &DetailFatigue::design_life);
  }
  /// It is another than the worst only if the traffic changes over the years.
  [[nodiscard]] const DetailFatigue& shortest_lived() const {
    return *std::ranges::min_element(
        details, {}, [](const DetailFatigue& own) { return own.design_life().remaining_years; });
  }
};

double damage_per_year(const Study& study, const Service& service, const PassageDamage& passage);
/// From the bridge's opening to the start of a year.
double damage_until(const Study& study, std::span<const PassageDamage> passages, double year);

/// Why a study that asks for fatigue cannot assess it, if that is so.
std::optional<std::string> why_no_fatigue(const Study& study);

/// `mean` has all its effects, and `given` holds the rows of any file of samples.
FatigueResults assess_fatigue(const Study& study, const BridgeSample& mean,
                              std::span<const double> given, int threads);

/// Adds the check, or says in the scope why there is none.
void add_fatigue_check(const Study& study, const FatigueResults& results, Checks& checks,
                       Scope& scope);

}  // namespace viaduct::bridge
