// Sets examined crossings against the code's limits.
#include "simulation/assessment.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace viaduct {
namespace {

/// The checks of one bridge.
class Inspector {
 public:
  Inspector(const Study& study, const Dynamics& bridge)
      : study_(&study), bridge_(&bridge), code_(code_factors(study, bridge)) {}

  [[nodiscard]] std::vector<Check> check_bridge(std::int64_t sample) const {
    const Crossing alone{sample};
    const double hz = bridge_->first_frequency() / hertz;
    const double length = code_.determinant_length;
    const double allowed = code_.additional_damping_percent;
    const Extreme sag = *under_lm71(Effect::sag, alone);
    std::vector<Check> checks{
        deflection(Rule::lm71_deflection, sag),
        {Rule::frequency_band_lower, hz, lowest_usual_frequency_hz(length), alone, {}},
        {Rule::frequency_band_upper, hz, highest_usual_frequency_hz(length), alone, {}},
        {Rule::additional_damping,
         study_->analysis.additional_damping ? allowed : 0,
         allowed,
         alone,
         {}}};
    if (study_->twists())
      checks.push_back(twist(Rule::lm71_twist, *under_lm71(Effect::twist, alone)));
    return checks;
  }

  [[nodiscard]] std::vector<Check> check_crossing(std::span<const Extreme> extremes,
                                                  double static_sag) const {
    const auto find = [&](Effect effect) {
      const auto found = std::ranges::find(extremes, effect, &Extreme::effect);
      return found == extremes.end() ? std::nullopt : std::optional(*found);
    };
    const Extreme sag = *find(Effect::sag);
    const Crossing& crossing = sag.crossing;
    const double by_annex =
        dynamic_increment(bridge_->speed(crossing.speed_kmh), code_.determinant_length,
                          bridge_->first_frequency() / hertz);
    std::vector<Check> checks{
        deflection(Rule::deflection, sag),
        against_lm71(Rule::dynamic_factor, find(Effect::moment).value_or(sag)),
        {Rule::dynamic_increment, sag.value / static_sag, 1 + by_annex, crossing, sag.spot}};
    if (const auto shear = find(Effect::shear)) {
      checks.push_back(against_lm71(Rule::dynamic_factor_shear, *shear));
    }
    if (study_->twists()) checks.push_back(twist(Rule::twist, *find(Effect::twist)));
    return checks;
  }

  /// Where its place is not known, it may be in the shortest span.
  [[nodiscard]] Check check_displacement(const Extreme& peak) const {
    const Structure& structure = *bridge_->structure;
    double span = structure.span_at(peak.spot.x);
    for (std::size_t i = 0; !peak.spot.is_known() && i < structure.spans(); ++i)
      span = std::min(span, structure.span(i));
    return {Rule::deflection, peak.value, span / study_->limits.span_over_deflection, peak.crossing,
            peak.spot};
  }

  /// Adds checks that apply from the speed after `passed_kmh` on.
  void keep(const std::vector<Check>& checks, double passed_kmh, Examination& examination) const {
    for (const Check& check : checks) {
      examination.checks.offer(check);
      if (!check.fails_the_bridge()) continue;
      examination.passing_kmh =
          std::min(examination.passing_kmh, std::max(passed_kmh, last_speed_allowing(check)));
    }
  }

 private:
  [[nodiscard]] double last_speed_allowing(const Check& check) const {
    double last_kmh = 0;
    if (!is_of_twist(check.rule)) return last_kmh;
    for (const double speed_kmh : study_->speeds_kmh) {
      if (check.value <= twist_allowed(study_->limits, *bridge_, speed_kmh)) last_kmh = speed_kmh;
    }
    return last_kmh;
  }

  [[nodiscard]] double classified(Effect effect) const {
    return study_->limits.lm71_factor * to_si(*bridge_, effect);
  }

  [[nodiscard]] std::optional<Extreme> under_lm71(Effect effect, const Crossing& crossing) const {
    const Gauges* gauges = bridge_->model->gauges_of(effect);
    if (gauges == nullptr) return std::nullopt;
    return Extreme{effect, code_.lm71 * classified(effect) * gauges->lm71.on_all_tracks,
                   gauges->lm71.spot, crossing};
  }

  [[nodiscard]] Check deflection(Rule rule, const Extreme& sag) const {
    const double span = bridge_->structure->span_at(sag.spot.x);
    return {rule, sag.value * span, span / study_->limits.span_over_deflection, sag.crossing,
            sag.spot};
  }

  [[nodiscard]] Check twist(Rule rule, const Extreme& most) const {
    const double limit = twist_allowed(study_->limits, *bridge_, study_->speeds_kmh.back());
    return {rule, most.value, limit, most.crossing, most.spot};
  }

  [[nodiscard]] Check against_lm71(Rule rule, const Extreme& most) const {
    const double lm71 =
        classified(most.effect) * bridge_->model->gauges_of(most.effect)->lm71.on_one_track;
    return {rule, most.value * defect_factor(*study_, *bridge_, most.crossing.train) / lm71,
            code_.lm71, most.crossing, most.spot};
  }

  const Study* study_;
  const Dynamics* bridge_;
  CodeFactors code_;
};

}  // namespace

double defect_factor(const Study& study, const Dynamics& bridge, int train) {
  const bool felt = study.trains[train].rides() && !study.way.is_smooth();
  return felt || study.analysis.track_defects ? 1 : code_factors(study, bridge).track_defects;
}

double twist_allowed(const Limits& limits, const Dynamics& bridge, double speed_kmh) {
  return limits.twist.value_or(twist_limit(bridge.speed_factor * speed_kmh));
}

void assess_bridge(const Study& study, const Dynamics& bridge, Examination& examination) {
  const Inspector inspector(study, bridge);
  inspector.keep(inspector.check_bridge(bridge.sample), 0, examination);
}

void assess(const Study& study, const Dynamics& bridge, Examiner& examiner, Crossing crossing,
            std::span<const double> speeds_kmh, Examination& examination) {
  const Inspector inspector(study, bridge);
  const bool profiled = study.analysis.examined != Examined::governing &&
                        (crossing.sample == mean_sample || !study.is_random());
  double passed_kmh = 0;
  inspector.keep(inspector.check_bridge(crossing.sample), passed_kmh, examination);
  for (const double speed_kmh : speeds_kmh) {
    crossing.speed_kmh = speed_kmh;
    const std::vector<Extreme> extremes =
        examiner.examine(bridge, crossing, profiled ? &examination.profiles : nullptr);
    inspector.keep(inspector.check_crossing(extremes, examiner.static_sag(bridge)), passed_kmh,
                   examination);
    examination.extremes.insert(examination.extremes.end(), extremes.begin(), extremes.end());
    passed_kmh = speed_kmh;
  }
}

Examination assess_displacement(const Study& study, const Dynamics& bridge, const Extreme& peak) {
  const Inspector inspector(study, bridge);
  Examination examination;
  inspector.keep(inspector.check_bridge(peak.crossing.sample), 0, examination);
  examination.checks.offer(inspector.check_displacement(peak));
  return examination;
}

Checks check_acceleration(const Study& study, const Dynamics& bridge, const Extreme& peak) {
  const double limit = study.limits.acceleration;
  Checks checks;
  checks.offer({Rule::acceleration, peak.value, limit, peak.crossing, peak.spot});
  checks.offer({Rule::track_defects, peak.value * defect_factor(study, bridge, peak.crossing.train),
                limit, peak.crossing, peak.spot});
  return checks;
}

}  // namespace viaduct
