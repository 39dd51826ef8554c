// Each detail of a bridge, in the scenario that is worst for it.
#include "bridge/fatigue/worst_details.hpp"

#include <algorithm>

namespace viaduct::bridge {

void keep_worse_details(std::string_view scenario, const Study& study,
                        const FatigueResults& results, std::vector<WorstDetail>& kept) {
  const auto soundness = [](const WorstDetail& one) {
    const Life& life = one.found->design_life();
    return std::tuple(life.total <= 1, life.remaining_years, -one.found->worst_total);
  };
  for (auto detail = study.fatigue.details.begin(); const DetailFatigue& found : results.details) {
    const WorstDetail own{scenario,           &study,           &*detail++, &found,
                          results.speeds_kmh, found.worst_total};
    const auto known = std::ranges::find(kept, own.detail->name,
                                         [](const WorstDetail& one) { return one.detail->name; });
    if (known == kept.end()) {
      kept.push_back(own);
      continue;
    }
    const double within_tolerance = std::max(known->within_tolerance, own.within_tolerance);
    if (soundness(own) < soundness(*known)) *known = own;
    known->within_tolerance = within_tolerance;
  }
}

}  // namespace viaduct::bridge
