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
    const WorstDetail own{scenario, &study, &*detail++, &found, results.speeds_kmh};
    const auto known = std::ranges::find(kept, own.detail->name,
                                         [](const WorstDetail& one) { return one.detail->name; });
    if (known == kept.end())
      kept.push_back(own);
    else if (soundness(own) < soundness(*known))
      *known = own;
  }
}

}  // namespace viaduct::bridge
