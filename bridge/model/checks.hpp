// The checks of EN 1991-2 and EN 1990 Annex A2.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bridge/model/code_rules.hpp"
#include "bridge/model/effect.hpp"
#include "bridge/model/property.hpp"

namespace viaduct::bridge {

/// Checkpoints store these by number, so a new one goes last.
enum class Rule {
  acceleration,
  deflection,
  lm71_deflection,
  twist,
  lm71_twist,
  track_defects,
  dynamic_factor,
  dynamic_factor_shear,
  dynamic_increment,
  frequency_band_lower,
  frequency_band_upper,
  additional_damping,
  comfort,
  wheel_unloading,
  uplift,
  lm71_uplift,
};

/// What a check's value comes from: a sweep's peaks, the deck's effects under LM71 or at rest, or a
/// crossing that is examined for all its effects.
enum class CheckInput { peaks, deck, examination };

struct RuleName {
  std::string_view name, unit, clause;
  bool required;  ///< else it tells the engineer something, and the bridge does not fail by it
  CheckInput source;
  std::optional<Property> limit{};
  std::string_view variant_of{};  ///< the check whose waiver covers this one too
};

constexpr std::array<RuleName, 16> rule_names{{
    {"acceleration", "m/s2", "EN 1990 A2.4.4.2.1", true, CheckInput::peaks,
     Property::acceleration_limit},
    {"deflection", "m", "EN 1990 A2.4.4.2.3", true, CheckInput::examination,
     Property::span_over_deflection},
    {"lm71_deflection", "m", "EN 1990 A2.4.4.2.3", true, CheckInput::deck,
     Property::span_over_deflection, "deflection"},
    {"twist", "m", "EN 1990 A2.4.4.2.2", true, CheckInput::examination, Property::twist_limit},
    {"lm71_twist", "m", "EN 1990 A2.4.4.2.2", true, CheckInput::deck, Property::twist_limit,
     "twist"},
    {"track_defects", "m/s2", "EN 1991-2 6.4.6.4", true, CheckInput::peaks,
     Property::acceleration_limit, "acceleration"},
    {"dynamic_factor", "", "EN 1991-2 6.4.6.5", false, CheckInput::examination},
    {"dynamic_factor_shear", "", "EN 1991-2 6.4.6.5", false, CheckInput::examination},
    {"dynamic_increment", "", "EN 1991-2 Annex C", false, CheckInput::examination},
    {"frequency_band_lower", "Hz", "EN 1991-2 6.4.4", false, CheckInput::deck},
    {"frequency_band_upper", "Hz", "EN 1991-2 6.4.4", false, CheckInput::deck},
    {"additional_damping", "%", "EN 1991-2 6.4.6.4", false, CheckInput::deck},
    {"comfort", "m/s2", "EN 1990 A2.4.4.3.1", false, CheckInput::peaks, Property::comfort_limit},
    {"wheel_unloading", "", "", false, CheckInput::peaks, Property::unloading_limit},
    {"uplift", "N", "EN 1990 A2.4.4.1", true, CheckInput::examination},
    {"lm71_uplift", "N", "EN 1990 A2.4.4.1", true, CheckInput::deck, {}, "uplift"},
}};

constexpr const RuleName& name_of(Rule rule) {
  return rule_names.at(static_cast<std::size_t>(rule));
}

constexpr bool is_of_twist(Rule rule) { return rule == Rule::twist || rule == Rule::lm71_twist; }

constexpr bool is_of_uplift(Rule rule) { return rule == Rule::uplift || rule == Rule::lm71_uplift; }

/// Of a bearing that the permanent load alone lifts, and at most of any other.
constexpr double lifted_utilisation = 100;

/// A value beside its limit, and where it was found.
struct Check {
  Rule rule{};
  double value = 0, limit = 0;
  Crossing crossing;  ///< its speed is 0 if the check is of the bridge alone
  std::optional<Location> spot;
  bool open = false;  ///< some crossings failed, and so its value may be too low

  [[nodiscard]] double utilisation() const;
  [[nodiscard]] bool passed() const { return !open && utilisation() <= 1; }

  void serialize(auto& archive) { archive(rule, value, limit, crossing, spot, open); }
};

/// For each rule, in their order, the check with the highest utilisation.
class Checks {
 public:
  /// Of equals, that of the first crossing stays, in whatever order they come.
  void offer(const Check& check);
  void merge(const Checks& other);
  /// Opens those that depend on the crossings.
  void leave_open();

  [[nodiscard]] const std::vector<Check>& all() const { return checks_; }
  [[nodiscard]] std::optional<Check> find(Rule rule) const;
  /// The one with the highest utilisation among these, of which it has at least one.
  [[nodiscard]] Check governing(std::span<const Rule> rules) const;

  void serialize(auto& archive) { archive(checks_); }

 private:
  std::vector<Check> checks_;
};

struct Limits {
  double acceleration = ballasted_acceleration_limit;
  double span_over_deflection = usual_span_over_deflection;
  std::optional<double> twist;               ///< absent: the code's, for each speed
  std::optional<double> determinant_length;  ///< absent: the code's
  double lm71_factor = 1;                    ///< the line's alpha
  double comfort = very_good_comfort, wheel_unloading = usual_wheel_unloading;

  void serialize(auto& archive) {
    archive(acceleration, span_over_deflection, twist, determinant_length, lm71_factor, comfort,
            wheel_unloading);
  }
};

}  // namespace viaduct::bridge
