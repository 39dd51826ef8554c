// A calibration in a few lines, in the summary and in its table.
#include <fmt/format.h>

#include "bridge/output/calibration.hpp"
#include "bridge/output/records.hpp"
#include "bridge/output/wording.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

bool is_explained(const Appraisal& appraisal) {
  return std::ranges::count(appraisal.scope.not_checked, calibration_name, &Omission::name) == 0;
}

std::string permitted_text(const Appraisal& appraisal) {
  return appraisal.passing_kmh ? fmt::format("{:g} km/h", line_speed_for(*appraisal.passing_kmh))
                               : "no speed";
}

Json reading_json(Uncertain reading) { return {{"value", reading.value}, {"sd", reading.sd}}; }

}  // namespace

std::string before_and_after_text(const BridgeOutcome& outcome) {
  const Appraisal& before = *outcome.uncalibrated;
  const Appraisal& after = outcome.appraisal;
  return fmt::format(
      "{} without the measurements, and {} with them; {}", permitted_text(before),
      permitted_text(after),
      !is_explained(after) ? "neither is sure until the misfit is explained, so keep to the lower"
      : after.passing_kmh < before.passing_kmh ? "use the second, although it is lower"
                                               : "use the second");
}

std::string calibration_lines(const BridgeCase& input) {
  if (!input.measured) return {};
  const MeasuredInput& measured = *input.measured;
  std::string text;
  if (measured.records)
    text += labelled("records", contents_text(measured.records->get())) +
            records_lines(measured.records->get(), input.study.limits.acceleration);
  for (const auto& [name, before, after] : measured.calibration->updated) {
    text +=
        before.sd > 0
            ? labelled("updated", fmt::format("{} from {:.4g} ± {:.3g} to {:.4g} ± {:.3g}", name,
                                              before.mean, before.sd, after.mean, after.sd))
            : labelled("fitted", fmt::format("{} from {:.4g} to {:.4g} ± {:.2g}", name, before.mean,
                                             after.mean, after.sd));
  }
  return text;
}

std::string calibration_lines(const BridgeOutcome& outcome) {
  return calibration_lines(*outcome.as_given().input) +
         (outcome.uncalibrated ? labelled("line speed", before_and_after_text(outcome)) : "");
}

Json measured_json(const MeasuredInput& measured) {
  const Measurements& given = measured.given;
  Json json{{"model_error_percent", 100 * given.model_error}};
  if (given.damping_percent) json["damping_percent"] = reading_json(*given.damping_percent);
  if (given.is_first_frequency)
    json["first_frequency_hz"] = reading_json(given.modes.front().frequency_hz);
  for (const MeasuredMode& mode :
       given.is_first_frequency ? std::span<const MeasuredMode>() : given.modes) {
    Json& own = json["modes"].emplace_back(Json{{"frequency_hz", reading_json(mode.frequency_hz)}});
    if (mode.damping_percent) own["damping_percent"] = reading_json(*mode.damping_percent);
  }
  for (const Property property : given.fitted) json["fit"].push_back(key_of(property).name);
  return json;
}

Json updated_json(const Calibration& calibration) {
  Json json = Json::object();
  for (const auto& [name, before, after] : calibration.updated)
    json[name] = {{"prior_mean", before.mean},
                  {"prior_sd", before.sd},
                  {"mean", after.mean},
                  {"sd", after.sd}};
  return json;
}

Json calibration_json(const BridgeOutcome& outcome) {
  const MeasuredInput& measured = *outcome.as_given().input->measured;
  Json json{{"explained", measured.calibration->misfits.empty()},
            {"misfits", measured.calibration->misfits},
            {"updated", updated_json(*measured.calibration)},
            {"passages", Json::array()}};
  if (outcome.uncalibrated) {
    json["verdict_before"] = name_of(outcome.uncalibrated->verdict, verdict_names);
    json["permitted_line_speed_before_kmh"] =
        or_null(permitted_line_speed(outcome.uncalibrated->passing_kmh));
  }
  for (const Overlay& own : measured.overlays)
    json["passages"].push_back({{"record", own.record},
                                {"sensor", own.sensor},
                                {"measured_peak_ms2", as_written(Overlay::peak_of(own.measured))},
                                {"computed_peak_ms2", as_written(Overlay::peak_of(own.computed))}});
  return json;
}

void write_calibration_tables(const BridgeCase& input, ResultFiles& folder) {
  if (!input.measured) return;
  const MeasuredInput& measured = *input.measured;
  if (measured.records)
    write_records_tables(measured.records->get(), input.study.limits.acceleration, folder);
  CsvWriter csv;
  csv.cells("measured_hz,measured_sd_hz,model_mode,before_hz,after_hz,assurance").end_row();
  for (auto mode = measured.given.modes.begin();
       const ModeMatch& match : measured.calibration->matches) {
    const auto [hz, sd] = mode++->frequency_hz;
    csv.number(static_cast<float>(hz)).number(static_cast<float>(sd));
    match.mode ? csv.number(*match.mode + 1)
                     .number(static_cast<float>(match.before_hz))
                     .number(static_cast<float>(match.after_hz))
               : csv.cells(",,");
    (match.shape.empty() ? csv.text("") : csv.number(static_cast<float>(match.assurance)))
        .end_row();
  }
  folder.write("calibration.csv", csv.take_rows());
}

}  // namespace viaduct::bridge
