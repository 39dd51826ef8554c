// How likely it is that a study's distributions give a bridge that cannot exist.
#include "bridge/study/impossible_bridges.hpp"

#include <fmt/core.h>

#include "bridge/decks/samples.hpp"
#include "reliability/importance.hpp"

namespace viaduct::bridge {

std::string ImpossibleBridges::text() const {
  return fmt::format(
      "with a probability of {:.2g}, the distributions give a bridge that cannot exist, such as "
      "one in which {}; narrow each such distribution, as with low or high",
      probability, reason);
}

ImpossibleBridges find_impossible_bridges(const Study& study) {
  constexpr std::int64_t samples = 2000;
  const auto fault_of = [&](const Trial& trial) {
    return find_invalid_geometry(study, properties_at(study, trial.normals, {}));
  };
  bool has_met_one = false;
  const auto respond = [&](std::span<const Trial> trials) {
    std::vector responses(trials.size(), Response{0.5, 1, 0.5});
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (!fault_of(trials[i])) continue;
      responses[i] = {2, 0, 0};
      has_met_one = true;
    }
    return responses;
  };
  const ReliabilityOptions& options = study.reliability_options;
  const LimitState existence{study.variables.size(), 1, false, respond};
  ImportanceSampler sampler(existence, options.target_index ? Goal{options.target()} : Goal(), {},
                            samples, subseed(study.seed, 7));
  ImpossibleBridges found;
  if (!has_met_one) return found;
  double nearest = HUGE_VAL;
  sampler.sample(samples, [&](const Trial& trial, const Response& response, double /*weight*/) {
    const double distance = length_of(trial.normals);
    if (response.first_failing > 0 || distance >= nearest) return;
    nearest = distance;
    found.reason = fault_of(trial)->reason;
  });
  found.probability = sampler.fragility().back().probability;
  return found;
}

}  // namespace viaduct::bridge
