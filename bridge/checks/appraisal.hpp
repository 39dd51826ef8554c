// Whether a bridge passes, up to what speed, and what that verdict does not cover.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/checks/check.hpp"
#include "bridge/checks/train_limits.hpp"
#include "bridge/model/effect.hpp"

namespace viaduct::bridge {

/// Whether a bridge passes its checks.
/// `incomplete`: nothing failed, but something that the verdict needs could not be checked.
enum class Verdict { passes, fails, incomplete };
constexpr std::array<std::string_view, 3> verdict_names{"passes", "fails", "incomplete"};

/// What an engineer may waive beside the checks: odd inputs, the code's train for short spans, the
/// doubt of the soil's dashpots, and the survey of what a register lacks.
constexpr std::string_view plausibility_name = "plausibility", hslm_b_name = "HSLM-B",
                           radiation_name = "radiation", survey_name = "survey",
                           calibration_name = "calibration";

/// Something that the verdict needs, and why it could not be checked.
struct Omission {
  std::string name, reason;

  bool operator==(const Omission&) const = default;

  void serialize(auto& archive) { archive(name, reason); }
};

/// Where a verdict covers less than the code asks for.
struct Scope {
  std::vector<Omission> not_checked;
  std::vector<std::string> narrowed;  ///< by the case's own keys
  std::vector<std::string> assumed;   ///< of the bridge, where no value is safe for all

  void serialize(auto& archive) { archive(not_checked, narrowed, assumed); }
};

/// A length of the mean deck where the trains give more of an effect, in one sign, than Φ LM71.
struct Lm71Excess {
  Effect effect{};
  double from = 0, to = 0;
  double x = 0, trains = 0, lm71 = 0;  ///< where the excess is largest, and both values there

  void serialize(auto& archive) { archive(effect, from, to, x, trains, lm71); }
};

/// All that is concluded of one bridge.
struct Appraisal {
  Checks checks;
  std::map<Effect, Extreme> extremes;
  /// The bridge passes at this speed and at all lower ones of the study. Absent: at none.
  std::optional<double> passing_kmh;
  double first_frequency_hz = 0;  ///< of the mean bridge
  std::int64_t exceeding = 0;     ///< the samples over the acceleration limit
  std::int64_t failed_crossings = 0;
  std::vector<std::string> warnings;

  Verdict verdict = Verdict::incomplete;
  Check governing;  ///< of those that count in the verdict, the one with the highest utilisation
  /// If the probability of failure decides the verdict: its estimate, and its 95 % interval.
  std::optional<std::array<double, 3>> deciding_probability;
  std::optional<double> samples_passing_kmh;  ///< up to which every sample meets every check
  /// Of the search that confirmed the passing speed, if that went below the study's speeds.
  std::optional<double> searched_from_kmh;
  std::size_t slowest_scenario = 0;  ///< which sets the passing speed
  Scope scope;
  std::vector<Lm71Excess> beyond_lm71;
  std::vector<TrainLimit> trains;  ///< of a bridge of a line

  [[nodiscard]] bool passed() const { return verdict == Verdict::passes; }
};

/// The highest speed of a line whose bridge passes up to this one.
inline std::optional<double> permitted_line_speed(std::optional<double> passing_kmh) {
  if (passing_kmh) *passing_kmh = std::round(1e9 * *passing_kmh / design_speed_factor) / 1e9;
  return passing_kmh;
}

}  // namespace viaduct::bridge
