// From a row of a line to the bridge that is assessed.
#include "bridge/line/line_bridge.hpp"

#include "bridge/input/mass_cases.hpp"
#include "bridge/input/scenario_table.hpp"
#include "bridge/output/outcome.hpp"

namespace viaduct::bridge {
namespace {

/// A larger line's curves are bounds where they are low, which saves half of its time.
constexpr std::size_t max_with_simulated_curves = 300;

Variant variant_of(BridgeCase& own, bool is_solved) {
  Variant variant{own.scenario, std::move(own.study), std::move(own.scope)};
  if (is_solved) variant.mean = *own.mean_bridge.model;
  if (variant.study.solver) variant.varied = own.varied_keys();
  if (own.given_samples) variant.given = own.given_samples->values;
  return variant;
}

}  // namespace

// A bridge with a case of its own may need its files to be solved, and only the master has those.
LineBridge line_bridge(const LineCase& input, std::size_t row) {
  const RegisterRow& own = input.rows[row];
  BridgeCase given = read_row(input, own);
  const bool is_solved = !own.own_case.empty();
  try {
    if (is_solved) solve_scenarios(given);
    if (!is_solved) add_mass_cases(given);
    for (auto& [file, stamp] : given.stamps)
      stamp = input.stamps.contains(file) ? input.stamps.at(file) : stamp;
    if (is_solved) given.require_unchanged();
  } catch (const InputError& error) {
    throw in_row(error, own.place);
  }
  LineBridge bridge{row, own.name, own.place, {}, given.unsurveyed, given.warnings};
  std::erase_if(bridge.warnings, [&](const std::string& text) {
    return std::ranges::count(input.warnings, text) > 0;
  });
  for (BridgeCase* scenario : scenarios_of(given)) {
    scenario->study.simulates_curves =
        input.rows.size() <= max_with_simulated_curves && !scenario->study.is_random();
    bridge.variants.push_back(variant_of(*scenario, is_solved));
  }
  return bridge;
}

}  // namespace viaduct::bridge
