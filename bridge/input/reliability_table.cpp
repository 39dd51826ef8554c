// The [reliability] table of a case.
#include "bridge/input/reliability_table.hpp"

#include <algorithm>

#include "bridge/checks/definitions.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/sampling.hpp"

namespace viaduct::bridge {
namespace {

void check_rule(const CaseValue& item, Rule rule, const Study& study) {
  using enum Rule;
  const auto refuse = [&](bool is_wrong, std::string_view why) {
    if (is_wrong) item.reject("is {}, which {}", definition_of(rule).name, why);
  };
  refuse(rule == fatigue, "has a distribution of its own, in [fatigue]; choose another");
  refuse(rule == additional_damping, "is a setting and no limit; choose another");
  refuse((rule == comfort || rule == wheel_unloading) && !study.has_vehicles(),
         "needs a train of vehicles, such as \"ICE3-vehicles\"");
  refuse(definition_of(rule).effect == Effect::twist && !study.twists(),
         "needs a deck that twists: a plate, or a beam with GJ_Nm2");
  refuse(definition_of(rule).bound == Bound::uplift && study.layout.portal,
         "a frame has no bearings for; choose another");
  if (definition_of(rule).applies(study)) return;
  refuse(rule == comfort_deflection, "the code's chart does not give for these spans and speeds");
  refuse(rule == end_displacement && !study.layout.traits().is_imported,
         "needs bearings and deck_depth_m");
  refuse(rule == end_step && !study.layout.traits().is_imported,
         "needs a deck whose ends can move");
  const auto key = definition_of(rule).limit_key;
  refuse(true, key && !study.mean.has(*key) ? fmt::format("needs {} in [limits]", key_of(*key).name)
                                            : "an imported deck does not give; choose another");
}

void read_limit_state(const CaseValue& list, Study& study) {
  std::vector<std::string_view> names(check_definitions().size());
  std::ranges::transform(check_definitions(), names.begin(), &CheckDefinition::name);
  study.limit_state.clear();
  for (const CaseValue& item : list.items(names.size())) {
    const auto rule = item.choice<Rule>(names);
    check_rule(item, rule, study);
    if (!study.limit_state_has(rule)) study.limit_state.push_back(rule);
  }
}

void warn_of_idle_limits(BridgeCase& result) {
  const Study& study = result.study;
  for (const Variable& variable : study.variables) {
    const Property property = variable.parameter.property;
    const auto is_held_to_it = [&](Rule rule) { return definition_of(rule).limit_key == property; };
    if (key_of(property).table != "limits" || std::ranges::any_of(study.limit_state, is_held_to_it))
      continue;
    result.warnings.push_back(fmt::format(
        "{} is random, but no check that the probability covers uses it", key_of(property).name));
  }
}

}  // namespace

void read_reliability(const CaseTable& root, BridgeCase& result) {
  const CaseTable table = open_table(root, "reliability", result);
  Study& study = result.study;
  ReliabilityOptions& reliability_options = study.reliability_options;
  study.limit_state = speed_rules(study);
  if (study.limit_state.empty())
    root.find("limits")->reject("waives every check, which leaves no verdict; keep one");
  if (const auto checks = table.find("check")) read_limit_state(*checks, study);
  warn_of_idle_limits(result);
  if (const auto index = table.find("target_index")) {
    need_chance(*index, study);
  } else if (study.way.irregularity || std::ranges::any_of(study.variables, &Variable::is_drawn)) {
    reliability_options.target_index = usual_target_index;
  }
  if (const auto count = table.find("sensitivity_samples")) need_distributions(*count, study);
  const auto remedies = table.find("remedies");
  if (!remedies) return;
  need_distributions(*remedies, study);
  for (const CaseValue& item : remedies->items(remedy_names.size())) {
    const auto remedy = item.choice<Remedy>(remedy_names);
    if (std::ranges::count(reliability_options.remedies, remedy) == 0)
      reliability_options.remedies.push_back(remedy);
  }
}

}  // namespace viaduct::bridge
