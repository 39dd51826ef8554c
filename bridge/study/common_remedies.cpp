// The remedies that cure all scenarios of a bridge at once.
//
// The search starts from the most that any scenario needs. More damping never harms the others. But
// mass and stiffness move their resonances, so that amount is tried on them too.
#include "bridge/study/common_remedies.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace viaduct::bridge {
namespace {

/// `miss` gives the probability of a scenario that an amount does not cure, if there is one.
void raise_until_common(RemedySearch& search,
                        const std::function<std::optional<Estimate>(double percent)>& miss) {
  constexpr int max_attempts = 4;
  constexpr double growth = 1.25, most_percent = 320;
  for (int attempt = 1; search.min_percent > 0; ++attempt) {
    const double percent = *search.min_percent;
    const std::optional<Estimate> missed = miss(percent);
    if (!missed) return;
    std::erase_if(search.tried, [=](const auto& tried) { return tried.first >= percent; });
    search.tried.emplace_back(percent, *missed);
    search.min_percent = std::ceil(growth * percent);
    if (attempt == max_attempts || search.min_percent > most_percent) search.min_percent.reset();
  }
}

}  // namespace

void find_common_remedies(std::span<const Scenario> scenarios,
                          std::span<const std::unique_ptr<Executor>> executors,
                          std::span<StudyOutcome> outcomes) {
  for (std::size_t number = 0; number < outcomes.front().reliability.remedies.size(); ++number) {
    const auto search_of = [=](std::size_t i) -> RemedySearch& {
      return outcomes[i].reliability.remedies.at(number);
    };
    const auto all = std::views::iota(std::size_t{0}, outcomes.size());
    RemedySearch common = search_of(std::ranges::max(
        all, {}, [&](std::size_t i) { return search_of(i).min_percent.value_or(HUGE_VAL); }));
    const auto miss = [&](double percent) -> std::optional<Estimate> {
      for (const std::size_t i : all) {
        if (search_of(i).min_percent == percent) continue;
        const Study& study = *scenarios[i].study;
        const Estimate estimate = estimate_with({common.remedy, percent}, study,
                                                executors[i]->for_speeds_of(study)->trials());
        if (!study.reliability_options.is_met_by(estimate)) return estimate;
      }
      return std::nullopt;
    };
    if (common.remedy != Remedy::damping) raise_until_common(common, miss);
    for (const std::size_t i : all) search_of(i) = common;
  }
}

}  // namespace viaduct::bridge
