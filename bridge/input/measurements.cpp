// The calibration of a case by its measurements.
#include "bridge/input/measurements.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/identification/damping_trend.hpp"
#include "bridge/input/record_set.hpp"
#include "bridge/input/sampling.hpp"

namespace viaduct::bridge {
namespace {

/// Takes the modes from the records, and puts the sensors' places in the records' order.
void take_records(const MeasuredRecords& records, double limit_ms2, MeasuredInput& measured) {
  const std::vector<std::string>& names = records.found.sensors;
  Measurements& given = measured.given;
  std::vector<std::string_view> known(names.begin(), names.end());
  std::vector<std::optional<Location>> places(names.size());
  for (auto place = given.sensors.begin(); const std::string& name : measured.sensor_names) {
    const auto is_dead = [&](const Record& record) {
      return std::ranges::count(record.faults, name, &RecordFault::sensor) > 0;
    };
    const auto found = find_name(name, known);
    if (found) places[*found] = *place;
    if (!found && std::ranges::none_of(records.records, is_dead))
      throw InputError("{}: the records have no sensor named {}; {}", given.place, quote(name),
                       suggestion(name, known));
    ++place;
  }
  given.sensors = std::move(places);
  measured.sensor_names = names;
  for (const IdentifiedMode& mode : records.found.modes) {
    const Uncertain damping = DampingTrend(mode).at(limit_ms2);
    given.modes.push_back({mode.frequency_of_a_passage(), damping, mode.shape, std::nullopt,
                           mode.frequency_scatter_hz,
                           std::min(mode.damping_scatter_percent, damping.sd)});
  }
}

// No frequency can show a wrong mass, but the size of a passage does.
void add_peak_misfits(const Study& study, const MeasuredRecords& records, MeasuredInput& measured) {
  const double limit = study.limits.acceleration;
  std::vector<std::string>& misfits = measured.calibration->misfits;
  if (const Overlay* own = larger_than_model(measured.overlays, limit))
    misfits.push_back(
        fmt::format("{} at {:.0f} km/h gave {:.2f} m/s² in {}, and gives only {:.2f} in the model; "
                    "the likely causes are less mass "
                    "than the case has, heavier axles, a rough track, another frequency on that "
                    "day, or a wrong unit",
                    own->train, own->speed_kmh, Overlay::peak_of(own->measured), quote(own->record),
                    Overlay::peak_of(own->computed)));
  if (const Overlay* own = far_smaller_than_model(measured.overlays))
    misfits.push_back(
        fmt::format("{} at {:.0f} km/h gave only {:.2g} m/s² in {}, and gives {:.2g} in the model; "
                    "the likely causes are a wrong unit, or a wrong place of the sensor",
                    own->train, own->speed_kmh, Overlay::peak_of(own->measured), quote(own->record),
                    Overlay::peak_of(own->computed)));
  for (const Record& record : records.records) {
    const auto exceeds = [=](const MeasuredPassage& own) {
      return std::ranges::max(own.peaks) > limit;
    };
    const auto passage = std::ranges::find_if(record.passages, exceeds);
    if (passage == record.passages.end()) continue;
    return misfits.push_back(fmt::format(
        "{:.2f} m/s² was measured in {}, which is over the limit; find its cause on the bridge",
        std::ranges::max(passage->peaks), quote(record.name)));
  }
}

// A fitted model has the measurement's low end, but a train in service may resonate with any
// frequency up to its high end.
void widen_fatigue_tolerance(const MeasuredInput& measured, Fatigue& fatigue) {
  if (measured.calibration->factors.empty() || measured.given.modes.empty()) return;
  constexpr double widest_percent = 90;
  const Uncertain hz = measured.given.modes.front().frequency_hz;
  const double low = hz.lower_bound();
  const double percent = low > 0 ? 200 * (hz.value - low) / low : widest_percent;
  fatigue.frequency_tolerance_percent =
      std::max(fatigue.frequency_tolerance_percent, std::min(percent, widest_percent));
}

void add_calibration_scope(const MeasuredInput& measured, BridgeCase& input) {
  for (const std::string& misfit : measured.calibration->misfits)
    omit(input.study, {std::string(calibration_name), misfit}, input.scope);
  input.scope.assumed.emplace_back("the bridge stays as it was when it was measured");
  if (!measured.given.modes.empty())
    input.scope.assumed.emplace_back(
        "the frequencies do not fall between the measured amplitude and the limit of acceleration");
  if (std::ranges::none_of(measured.overlays,
                           [](const Overlay& own) { return own.size_ratio().has_value(); }))
    input.scope.assumed.emplace_back(
        "the case's mass is right; no frequency can confirm it, and no passage was matched with a "
        "computed one");
  if (std::ranges::any_of(input.study.attachments, std::not_fn(&BearingOrDamper::is_bearing)))
    input.scope.assumed.emplace_back("the measurements are of the deck without its dampers");
}

}  // namespace

void apply_measurements(BridgeCase& input, const SharedModel& imported) {
  if (!input.measured || input.measured->calibration) return;
  MeasuredInput& measured = *input.measured;
  const MeasuredRecords* records = measured.records ? &measured.records->get() : nullptr;
  if (records != nullptr) {
    take_records(*records, input.study.limits.acceleration, measured);
    add_new(records->warnings, input.warnings);
    add_new(records->readings, input.readings);
  }
  const Study before = input.study;
  measured.calibration = calibrate(measured.given, imported, input.study);
  add_new(measured.calibration->warnings, input.warnings);
  if (records != nullptr) {
    measured.overlays = overlays_of(input.study, imported, records->records, measured.sensor_names,
                                    measured.given.sensors);
    add_peak_misfits(input.study, *records, measured);
  }
  add_calibration_scope(measured, input);
  widen_fatigue_tolerance(measured, input.study.fatigue);
  preview_samples(input);
  for (BridgeCase& scenario : input.scenarios) {
    if (scenario.correlations != input.correlations)
      throw InputError(
          "with [measured], the scenario {} needs the correlations of its case; give them there",
          quote(scenario.scenario));
    inherit_calibration(
        before, input.study, *measured.calibration,
        [&](Property property) { return scenario.changed_keys.has(property); }, scenario.study);
    scenario.measured = measured;
    add_calibration_scope(measured, scenario);
    widen_fatigue_tolerance(measured, scenario.study.fatigue);
  }
}

}  // namespace viaduct::bridge
