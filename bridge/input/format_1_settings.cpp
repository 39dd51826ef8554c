// The settings with which a run began, if viaduct 0.1 wrote its first checkpoint.
#include "bridge/input/format_1_settings.hpp"

#include "bridge/input/overlay.hpp"
#include "bridge/input/sampling.hpp"

namespace viaduct::bridge {
namespace {

/// A line's ran down in steps of 2 km/h to 144 or just under, and a range in steps could end short.
void restore_speeds(const toml::table& document, Study& study) {
  constexpr double lowest_kmh = 144;
  std::vector<double>& speeds = study.speeds_kmh;
  if (!value_at(document, {"traffic", "speeds_kmh"})) {
    const double top = speeds.back();
    std::erase_if(speeds,
                  [=](double speed) { return speed < lowest_kmh - 2 + 1e-6 && speed < top; });
  } else if (const auto step = value_at(document, {"traffic", "speeds_kmh", "step"})) {
    if (speeds.size() > 1 && speeds.back() - speeds.end()[-2] < step.value_or(0.0) - 1e-6)
      speeds.pop_back();
  }
}

/// Plates were thin, supports could not rock, and peaks were sought along the tracks' centres.
void restore_deck(Study& study) {
  if (study.layout.model == Model::plate) study.mean.set(Property::shear_stiffness, rigid);
  if (!study.twists()) return;
  constexpr double too_wide_to_rock = 1e3;
  study.mean.set(Property::bearing_spacing, too_wide_to_rock);
  if (!study.analysis.offsets.empty()) return;
  for (int track = 1; track <= study.layout.tracks; ++track)
    study.analysis.offsets.push_back(study.mean[{Property::track_offset, track}].value_or(0));
}

}  // namespace

void restore_format_1_settings(const toml::table& document, BridgeCase& result) {
  const auto lacks = [&](std::string_view table, std::string_view key) {
    return !value_at(document, {table, key});
  };
  Study& study = result.study;
  study.resumes_format_1 = true;
  study.starts_by_line_speed = study.analysis.screening = false;
  restore_speeds(document, study);
  restore_deck(study);
  study.both_directions = study.both_directions.value_or(false);
  if (lacks("traffic", "maintenance")) study.maintenance = Maintenance::careful;
  if (lacks("analysis", "refine_speeds")) study.analysis.refine_speeds = false;
  if (!study.is_linear()) study.analysis.examined = Examined::governing;
  result.rows.resonances = study.analysis.refine_speeds;
  if (lacks("reliability", "check")) study.limit_state = {Rule::acceleration};
  if (lacks("reliability", "target_index")) study.reliability_options.target_index.reset();
  study.reliability_options.settles = false;
  if (lacks("output", "crossings")) result.rows.crossings = writes_crossings_unasked(study);
}

}  // namespace viaduct::bridge
