// One bridge of a line, from start to end in one thread.
#include "bridge/study/variants.hpp"

#include <deque>

#include "bridge/checks/plausibility.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/checks/unread_keys.hpp"
#include "bridge/study/thread_executor.hpp"

namespace viaduct::bridge {

ScenarioResults appraise(std::span<Variant> variants, const Kernels& kernels) {
  std::deque<BridgeSample> means;
  std::vector<Scenario> scenarios;
  for (auto& [name, study, scope, solved, given, varied] : variants) {
    study.is_only_ranked = true;
    const SharedModel model =
        solved ? std::make_shared<const ModalModel>(std::move(*solved)) : nullptr;
    means.push_back(ModalModelCache(study, model, ChannelChoice::all).analyse(study.mean));
    if (!solved) {
      add_scope(study, means.back(), scope, given);
      add_unread_keys(study, means.back(), scope, varied);
    }
    scenarios.push_back({name, &study, &means.back(), scope});
  }
  std::vector<std::string> warnings = input_warnings(variants.front().study, means.front());
  const auto executor_of = [&](std::size_t i) {
    return std::make_unique<ThreadExecutor>(
        variants[i].study, means[i].model,
        ThreadOptions{.kernels = kernels, .given = variants[i].given});
  };
  ScenarioResults results = run_scenarios(scenarios, executor_of, WithHistory::no);
  Appraisal& appraisal = results.appraisal;
  for (const auto* more :
       {&results.outcomes[appraisal.governing.scenario].reliability.warnings, &appraisal.warnings})
    warnings.insert(warnings.end(), more->begin(), more->end());
  appraisal.warnings = std::move(warnings);
  return results;
}

}  // namespace viaduct::bridge
