// What a check is. The verdict, the passing speed and the probability all read these definitions.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bridge/checks/check.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/quantities.hpp"

namespace viaduct::bridge {

class CheckEvaluator;

/// What a check's value comes from: a sweep's peaks, the deck under LM71 or at rest, a crossing
/// that is examined for its load effects, or the traffic of the bridge's life.
enum class CheckInput { peaks, deck, examination, traffic };
/// What a limit is. That of uplift is a bearing's permanent reaction, which may be none.
enum class Bound { upper, lower, uplift };

/// A value and its limit, in one unit.
struct Comparison {
  double value = 0, limit = 0;
  Terms terms{};
};

/// One check: its names, what it reads, and how it sets that against its limit.
struct CheckDefinition {
  std::string_view name, title, unit;
  std::string_view clause;   ///< in the first generation of the Eurocodes
  std::string_view formula;  ///< with a {} for each of the comparison's terms
  bool required = true;      ///< else it tells the engineer something, and no bridge fails by it
  std::string_view variant_of{};  ///< the check whose waiver covers this one too

  CheckInput source = CheckInput::examination;
  Quantity peak = Quantity::acceleration;  ///< that it reads, if its source is the peaks
  std::optional<Effect> effect{};          ///< that it reads of a crossing, or else under LM71
  bool is_over_static = false;  ///< it reads that effect as a multiple of the train's at a crawl
  /// Whether this deck, these trains and these limits give it a value.
  bool (*applies)(const Study& study) = [](const Study& /*any*/) { return true; };

  std::optional<Property> limit_key{};
  Bound bound = Bound::upper;
  /// If that is not the largest under LM71 on all tracks. It needs a model with all effects.
  Extreme (*worst_at_rest)(const CheckEvaluator& sample) = nullptr;
  /// From the largest size of what it reads, and where that is. The value must grow in proportion
  /// to that size, since the search scales it to find bounds.
  Comparison (*compare)(const CheckEvaluator& sample, const Extreme& largest) = nullptr;
  /// If the limit depends on the highest speed of the line.
  double (*limit_at)(const CheckEvaluator& sample, double speed_kmh) = nullptr;

  [[nodiscard]] bool is_of_vehicles() const {
    return definition_of(peak).given_by == GivenBy::vehicles;
  }
};

/// In the order of their numbers.
std::span<const CheckDefinition> check_definitions();
std::vector<Rule> all_rules();
inline const CheckDefinition& definition_of(Rule rule) {
  return check_definitions()[static_cast<std::size_t>(rule)];
}

std::string clause_in(Edition edition, std::string_view clause);

/// By its definition, or because the case asks for it.
bool is_required(const Study& study, Rule rule);
bool is_waived(const Study& study, Rule rule);
/// The required checks that apply, and are not waived.
std::vector<Rule> verdict_rules(const Study& study);
/// Those of them that each sample must meet at each speed. Fatigue has a traffic of its own.
std::vector<Rule> speed_rules(const Study& study);

}  // namespace viaduct::bridge
