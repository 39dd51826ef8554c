// Reading the case of one bridge, and solving its mean.
#include "bridge/input/bridge_case.hpp"

#include "base/names.hpp"
#include "bridge/checks/plausibility.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/input/any_case.hpp"
#include "bridge/input/measurements.hpp"
#include "bridge/input/scenario_table.hpp"
#include "bridge/solvers/effort.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {

ChangedKeys BridgeCase::varied_keys() const {
  ChangedKeys all = cells;
  std::ranges::copy(changed_keys.values, std::back_inserter(all.values));
  return all;
}

void solve_mean_bridge(BridgeCase& bridge_case) {
  const Study& study = bridge_case.study;
  SharedModel imported;
  if (bridge_case.imported) {
    imported = std::make_shared<const ModalModel>(
        import_model(*bridge_case.imported, bridge_case.study, bridge_case.scope));
  }
  apply_measurements(bridge_case, imported);
  bridge_case.mean_bridge =
      ModalModelCache(study, imported, ChannelChoice::all).analyse(study.mean);
  if (study.envelope_samples)
    bridge_case.study.envelope_samples = affordable_sweeps(study, bridge_case.mean_bridge);
  add_scope(study, bridge_case.mean_bridge, bridge_case.scope, bridge_case.rows_of_samples());
  std::ranges::move(input_warnings(study, bridge_case.mean_bridge),
                    std::back_inserter(bridge_case.warnings));
}

BridgeCase read_bridge_case(const std::filesystem::path& file, std::span<const std::string> changes,
                            std::string_view scenario) {
  CaseSource source(file, changes);
  const toml::table document = load_document(source, is_table_of_bridges(file));
  return solved(read_one_bridge(document, source), scenario);
}

BridgeCase solved(BridgeCase input, std::string_view scenario) {
  if (scenario.empty()) {
    solve_mean_bridge(input);
    return input;
  }
  solve_scenarios(input);
  std::vector<std::string_view> names{input.scenario};
  for (const BridgeCase& own : input.scenarios) names.emplace_back(own.scenario);
  const auto exact = std::ranges::find(names, scenario);
  const auto number = exact != names.end() ? exact - names.begin()
                                           : named<std::ptrdiff_t>(scenario, names, "scenario");
  return number == 0 ? input : input.scenarios[number - 1];
}

}  // namespace viaduct::bridge
