// What measured records show, in a few lines and in the summary.
#include <fmt/format.h>

#include "bridge/identification/damping_trend.hpp"
#include "bridge/output/records.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::bridge {
namespace {

std::string mode_text(const IdentifiedMode& mode, double limit_ms2) {
  const std::vector<ModeObservation> parts = mode.counted();
  std::string text = fmt::format(
      "{} Hz, {} % damping, from {}", uncertain_text(mode.frequency_hz),
      uncertain_text(mode.damping_percent),
      parts.front().passage ? counted(std::ssize(parts), "passage") : "ambient vibration");
  if (const DampingTrend damping(mode); damping.trend() != Trend::none)
    text += fmt::format("; it {} with the amplitude, so take {} % at {:g} m/s²",
                        damping.trend() == Trend::rises ? "rises" : "falls",
                        uncertain_text(damping.at(limit_ms2)), limit_ms2);
  return text;
}

std::string peak_lines(std::span<const Record> records) {
  double highest = 0;
  std::string text;
  for (const Record& record : records) {
    for (const MeasuredPassage& passage : record.passages) {
      const std::size_t sensor = std::ranges::max_element(passage.peaks) - passage.peaks.begin();
      if (passage.peaks[sensor] <= highest) continue;
      highest = passage.peaks[sensor];
      text =
          fmt::format("{}{} m/s² at {} in {}, under {:.3g} Hz",
                      passage.is_lower_bound[sensor] ? "at least " : "", figure(highest),
                      quote(record.sensors[sensor].name), quote(record.name), record.low_pass_hz);
      if (passage.speed_kmh) text += fmt::format(", at {:.0f} km/h", *passage.speed_kmh);
    }
  }
  return text.empty() ? "" : labelled("largest peak", text);
}

std::string fault_lines(std::span<const Record> records) {
  constexpr int max_said = 5;
  std::string text;
  int said = 0;
  for (const Record& record : records) {
    for (const RecordFault& fault : record.faults) {
      if (said++ == max_said) return text + labelled("fault", "and more, which faults.csv lists");
      text += labelled("fault", fmt::format("{}: {}", quote(record.name), fault.text));
    }
  }
  return text;
}

std::string change_text(const ModeChange& change) {
  if (change.quantity == "shape")
    return fmt::format("its shape at {} went from {:.2f} to {:.2f}", quote(change.sensor),
                       change.earlier, change.present);
  const bool is_frequency = change.quantity == "frequency_hz";
  return fmt::format("its {} went from {:.4g} to {:.4g} {} ({:+.1f} %)",
                     is_frequency ? "frequency" : "damping", change.earlier, change.present,
                     is_frequency ? "Hz" : "%", 100 * (change.present / change.earlier - 1));
}

}  // namespace

std::string uncertain_text(Uncertain estimate) {
  const int digits = std::clamp(1 - static_cast<int>(std::floor(std::log10(estimate.sd))), 0, 4);
  return fmt::format("{:.{}f} ± {:.{}f}", estimate.value, digits, estimate.sd, digits);
}

std::string contents_text(const MeasuredRecords& measured) {
  const Identification& found = measured.found;
  std::vector<std::string> parts;
  if (!found.decays.empty()) parts.push_back(counted(std::ssize(found.decays), "passage"));
  if (found.ambient_s > 0)
    parts.push_back(fmt::format("{:.0f} min of ambient vibration", found.ambient_s / 60));
  return fmt::format("{}, at {}", fmt::join(parts, " and "),
                     counted(std::ssize(found.sensors), "sensor"));
}

std::string records_lines(const MeasuredRecords& measured, double limit_ms2) {
  std::string text;
  for (int number = 1; const IdentifiedMode& mode : measured.found.modes)
    text += labelled(fmt::format("mode {}", number++), mode_text(mode, limit_ms2));
  const auto unused = std::ranges::count_if(
      measured.found.decays, [](const DecayWindow& own) { return !own.refusal.empty(); });
  if (unused > 0)
    text += labelled("no mode in", counted(unused, "passage") + "; passages.csv says why");
  return text + peak_lines(measured.records) + fault_lines(measured.records);
}

std::string changes_lines(const SetComparison& comparison) {
  std::string text;
  for (const ModeChange& change : comparison.changes) {
    if (change.is_significant())
      text += labelled(
          "changed", fmt::format("mode {}: {}, which is {:.1f} times the scatter", change.mode + 1,
                                 change_text(change),
                                 std::abs(change.present - change.earlier) / change.scatter));
  }
  if (text.empty())
    text = labelled("changed", comparison.changes.empty()
                                   ? "not known, since the two sets have no mode in common"
                                   : "nothing by more than its scatter");
  for (const auto& [which, all] : {std::pair{"earlier", &comparison.only_earlier_hz},
                                   {"present", &comparison.only_present_hz}}) {
    if (!all->empty())
      text += labelled("not compared", fmt::format("{:.3g} Hz, which only the {} records show",
                                                   fmt::join(*all, ", "), which));
  }
  return text;
}

Json modes_json(const MeasuredRecords& measured, double limit_ms2) {
  Json modes = Json::array();
  for (const IdentifiedMode& mode : measured.found.modes) {
    modes.push_back(
        {{"frequency_hz", as_written(mode.frequency_hz.value)},
         {"frequency_sd_hz", as_written(mode.frequency_hz.sd)},
         {"damping_percent", as_written(mode.damping_percent.value)},
         {"damping_sd_percent", as_written(mode.damping_percent.sd)},
         {"safe_damping_percent", as_written(DampingTrend(mode).at(limit_ms2).lower_bound())}});
  }
  return modes;
}

}  // namespace viaduct::bridge
