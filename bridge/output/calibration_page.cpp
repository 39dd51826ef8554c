// A calibration in a bridge's report.
#include <fmt/format.h>

#include <bit>

#include "base/names.hpp"
#include "bridge/output/calibration.hpp"
#include "bridge/output/records.hpp"
#include "bridge/output/wording.hpp"
#include "bridge/records/power_spectrum.hpp"
#include "formats/report/report_parts.hpp"

namespace viaduct::bridge {
namespace {

void add_matches(const MeasuredInput& measured, Page& page) {
  std::vector<Cells> rows;
  for (auto mode = measured.given.modes.begin();
       const ModeMatch& match : measured.calibration->matches) {
    const auto against = [hz = mode->frequency_hz.value](double own) {
      return number(fmt::format("{:.3f} ({:+.1f} %)", own, 100 * (own / hz - 1)));
    };
    Cells& row = rows.emplace_back(
        Cells{number(uncertain_text(mode->frequency_hz)),
              number(mode->damping_percent ? uncertain_text(*mode->damping_percent) : "")});
    ++mode;
    if (match.mode) {
      row.insert(row.end(),
                 {number(std::to_string(*match.mode + 1)), against(match.before_hz),
                  against(match.after_hz),
                  number(match.shape.empty() ? "" : fmt::format("{:.3f}", match.assurance))});
    } else {
      row.insert(row.end(),
                 {match.is_above_cutoff ? number("above its modes") : Cell("none", "number failed"),
                  "", "", ""});
    }
  }
  if (rows.empty()) return;
  page.table("table.design",
             {number("Measured, Hz"), number("Damping, %"), number("The model's mode"),
              number("Before, Hz"), number("After, Hz"), number("MAC")},
             rows);
  page.add(
      "p.note",
      fmt::format(
          "The damping is that at the limit's amplitude. MAC is 1 if the shapes agree. The model "
          "may be off by {:g} % in a higher mode.",
          100 * measured.given.model_error));
}

void add_updated(const Calibration& calibration, Page& page) {
  std::vector<Cells> rows;
  rows.reserve(calibration.updated.size());
  const auto spread_cell = [](Spread own) {
    return number(own.sd > 0 ? fmt::format("{:.4g} ± {:.2g}", own.mean, own.sd)
                             : fmt::format("{:.4g}", own.mean));
  };
  for (const auto& [name, before, after] : calibration.updated)
    rows.push_back(
        {{name, "key"},
         spread_cell(before),
         spread_cell(after),
         number(before.mean > 0 ? fmt::format("{:+.1f} %", 100 * (after.mean / before.mean - 1))
                                : "")});
  page.table("table.design", {"Input", number("Before"), number("After"), number("Change")}, rows);
  page.add("p.note",
           "A random input has its posterior. A fixed one is fitted to the low end of the "
           "measurement's error. All other results in this report are for the calibrated model.");
}

Json thousandths(std::span<const float> values, double largest) {
  const double step = std::pow(10, std::floor(std::log10(std::max(largest, 1e-9))) - 3);
  Json json = Json::array();
  for (const float value : values) json.push_back(as_written(step * std::round(value / step)));
  return json;
}

Json overlay_json(const Overlay& own, double highest_hz) {
  const std::size_t size = 2 * std::bit_ceil(own.measured.size());
  const double step_hz = 1 / (own.step_s * static_cast<double>(size));
  const double largest = Overlay::peak_of(own.measured);
  Json json{{"name", fmt::format("{}, {}: {} at {:.0f} km/h", own.record, own.sensor, own.train,
                                 own.speed_kmh)},
            {"start", own.start_s},
            {"step", own.step_s},
            {"stepHz", step_hz},
            {"measured", thousandths(own.measured, largest)},
            {"computed", thousandths(own.computed, largest)}};
  for (const std::vector<float>* history : {&own.measured, &own.computed}) {
    const std::vector<double> powers = PowerSpectrum(size).of(*history);
    std::vector<float> amplitudes(
        std::min(powers.size(), static_cast<std::size_t>(highest_hz / step_hz)));
    for (std::size_t i = 0; i < amplitudes.size(); ++i)
      amplitudes[i] = static_cast<float>(own.step_s * std::sqrt(powers[i]));
    json["spectra"].push_back(thousandths(amplitudes, largest));
  }
  return json;
}

}  // namespace

Json add_calibration(const BridgeOutcome& outcome, Page& page) {
  const BridgeCase& input = *outcome.as_given().input;
  if (!input.measured) return {};
  const MeasuredInput& measured = *input.measured;
  page.add("h2", "Calibration");
  if (outcome.uncalibrated)
    page.add("p", "The permitted line speed is " + before_and_after_text(outcome) + ".");
  for (const std::string& misfit : measured.calibration->misfits)
    page.add("p.beyond", capitalised(misfit) + ".");
  add_matches(measured, page);
  add_updated(*measured.calibration, page);
  if (!measured.records) return {};

  const MeasuredRecords& records = measured.records->get();
  if (!measured.overlays.empty()) {
    page.add("h3", "Computed beside measured");
    add_figure("overlays",
               "The calibrated mean bridge under constant axle loads, with no factor for track "
               "defects. Each computed history has the direction, the sign and the start that fit "
               "best, and a speed within 1 %.",
               page);
  } else if (!records.found.decays.empty()) {
    page.add(
        "p.note",
        "To lay computed histories over the records, give their train and the sensors' places.");
  }
  Json data = add_records(records, input.study.limits.acceleration, "h3", page);
  for (const ModeMatch& match : measured.calibration->matches)
    data["computedShapes"].push_back(match.shape.empty() ? Json() : Json(match.shape));
  for (const Overlay& own : measured.overlays)
    data["overlays"].push_back(overlay_json(own, 1.2 * records.records.front().low_pass_hz));
  return data;
}

}  // namespace viaduct::bridge
