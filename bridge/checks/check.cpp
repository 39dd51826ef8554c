// A value beside its limit, and the worst of many.
#include "bridge/checks/check.hpp"

#include <algorithm>

#include "bridge/checks/definitions.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {

double Check::utilisation() const {
  const Bound bound = definition_of(rule).bound;
  if (bound == Bound::lower) return limit / value;
  if (bound == Bound::uplift) return uplift_utilisation(value, limit);
  return value == 0 ? 0 : value / limit;
}

void Checks::offer(const Check& check) {
  const auto place = std::ranges::lower_bound(checks_, check.rule, {}, &Check::rule);
  if (place == checks_.end() || place->rule != check.rule) {
    checks_.insert(place, check);
  } else if (check.utilisation() > place->utilisation() ||
             (check.utilisation() == place->utilisation() && check.crossing <= place->crossing)) {
    *place = check;
  }
}

void Checks::merge(const Checks& other) {
  for (const Check& check : other.checks_) offer(check);
}

void Checks::leave_open() {
  for (Check& check : checks_) {
    const CheckInput source = definition_of(check.rule).source;
    check.open = source == CheckInput::peaks || source == CheckInput::examination;
  }
}

std::optional<Check> Checks::find(Rule rule) const {
  const auto found = std::ranges::find(checks_, rule, &Check::rule);
  return found == checks_.end() ? std::nullopt : std::optional(*found);
}

Check Checks::governing(std::span<const Rule> rules) const {
  return *std::ranges::max_element(checks_, {}, [&](const Check& check) {
    return std::ranges::count(rules, check.rule) > 0 ? check.utilisation() : -1;
  });
}

}  // namespace viaduct::bridge
