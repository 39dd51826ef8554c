// Measured records on a page.
#include <fmt/format.h>

#include <bit>
#include <numbers>

#include "bridge/identification/damping_trend.hpp"
#include "bridge/output/records.hpp"
#include "bridge/records/filters.hpp"
#include "bridge/records/power_spectrum.hpp"
#include "compute/scalogram.hpp"
#include "formats/report/report_parts.hpp"
#include "formats/report/scalogram_figure.hpp"
#include "formats/report/wording.hpp"
#include "texts/records_script.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_listed_rows = 40, max_drawn_modes = 6;

void add_modes_table(const Identification& found, double limit_ms2, Page& page) {
  std::vector<Cells> rows;
  for (const IdentifiedMode& mode : found.modes) {
    const DampingTrend damping(mode);
    const std::vector<ModeObservation> parts = mode.counted();
    rows.push_back(
        {number(std::to_string(rows.size() + 1)), number(uncertain_text(mode.frequency_hz)),
         number(uncertain_text(mode.damping_percent)), number(figure(damping.largest_amplitude())),
         number(fmt::format("{:.2f}", damping.at(limit_ms2).lower_bound())),
         parts.front().passage ? counted(std::ssize(parts), "passage") : "ambient vibration"});
  }
  page.table("table.design",
             {number("Mode"), number("Frequency, Hz"), number("Damping, %"),
              number("Seen up to, m/s²"), number("Safe damping, %"), "From"},
             rows);
  page.add("p.note",
           fmt::format("± is one standard deviation. The safe damping is that at {:g} m/s², with a "
                       "probability of 95 %. Modes were sought up to {:.3g} Hz.",
                       limit_ms2, found.highest_hz));
}

/// Where a record's modes show best: its free decays, or else all of it.
std::vector<ReadingRange> telling_ranges(const MeasuredRecords& measured, std::size_t record) {
  const double rate_hz = measured.records[record].rate_hz;
  std::vector<ReadingRange> ranges;
  for (const DecayWindow& decay : measured.found.decays) {
    if (decay.record == record && decay.refusal.empty())
      ranges.push_back({static_cast<std::size_t>(decay.from_s * rate_hz),
                        static_cast<std::size_t>(decay.to_s * rate_hz)});
  }
  return ranges;
}

/// The mean of some spectra of the sum over the sensors, on one grid of frequencies.
class MeanSpectrum {
 public:
  explicit MeanSpectrum(double highest_hz) : step_hz_(highest_hz / points), sums_(points) {}

  // A decay is not tapered at its start, where it is strongest.
  void add(const Record& record, ReadingRange range, bool is_decay) {
    constexpr std::size_t max_sensors = 16;
    const std::size_t size =
        std::bit_ceil(std::max(range.size(), static_cast<std::size_t>(record.rate_hz / step_hz_)));
    const PowerSpectrum transform(size);
    for (const Sensor& sensor :
         std::span(record.sensors).first(std::min(record.sensors.size(), max_sensors))) {
      std::vector<float> values(sensor.during(range).begin(), sensor.during(range).end());
      for (std::size_t i = 0; i < values.size(); ++i) {
        const double share = static_cast<double>(i) / static_cast<double>(values.size());
        values[i] *= static_cast<float>(
            std::pow(std::sin(std::numbers::pi * (is_decay ? (1 + share) / 2 : share)), 2));
      }
      std::vector<double> own(points);
      for (std::size_t line = 0; const double power : transform.of(values)) {
        const auto point = static_cast<std::size_t>(static_cast<double>(line++) * record.rate_hz /
                                                    static_cast<double>(size) / step_hz_);
        if (point < points) own[point] = std::max(own[point], power);
      }
      std::ranges::transform(sums_, own, sums_.begin(), std::plus());
    }
  }

  /// Amplitudes, as shares of the highest. Null if nothing was added.
  [[nodiscard]] Json json() const {
    const double highest = std::ranges::max(sums_);
    Json shares;
    for (const double sum : highest > 0 ? std::span(sums_) : std::span<const double>())
      shares.push_back(std::stod(fmt::format("{:.2e}", std::sqrt(sum / highest))));
    return shares;
  }

 private:
  static constexpr std::size_t points = 800;
  double step_hz_;
  std::vector<double> sums_;
};

Json spectra_json(const MeasuredRecords& measured) {
  constexpr std::size_t max_parts = 40;
  constexpr double segment_s = 16;
  MeanSpectrum of_decays(measured.found.highest_hz);
  MeanSpectrum ambient = of_decays;
  std::array<std::size_t, 2> parts{};
  for (std::size_t number = 0; const Record& record : measured.records) {
    for (const ReadingRange range : telling_ranges(measured, number++)) {
      if (range.size() > 1 && parts[0]++ < max_parts) of_decays.add(record, range, true);
    }
    const auto size = static_cast<std::size_t>(segment_s * record.rate_hz);
    for (std::size_t at = 0; measured.found.ambient_s > 0 && at + size <= record.size();
         at += size) {
      const auto meets = [&](const MeasuredPassage& own) {
        return own.stretch.begin < at + size && own.stretch.end > at;
      };
      if (std::ranges::none_of(record.passages, meets) && parts[1]++ < max_parts)
        ambient.add(record, {at, at + size}, false);
    }
  }
  return {{"highest", measured.found.highest_hz},
          {"decays", of_decays.json()},
          {"ambient", ambient.json()}};
}

Json mode_figure_json(const IdentifiedMode& mode, double limit_ms2) {
  constexpr std::size_t max_points = 300;
  constexpr int steps = 30;
  Json json{{"hz", mode.frequency_hz.value}, {"points", Json::array()}, {"shape", Json::array()}};
  double least = limit_ms2;
  for (const ModeObservation& own : mode.observations) {
    for (const auto& [amplitude, percent] : own.points) {
      least = std::min(least, amplitude);
      if (json["points"].size() < max_points)
        json["points"].push_back({as_written(amplitude), as_written(percent.value),
                                  as_written(percent.sd), own.passage.has_value()});
    }
  }
  const DampingTrend damping(mode);
  const double most = std::max(limit_ms2, damping.largest_amplitude());
  for (int step = 0; step <= steps; ++step) {
    const double amplitude = least * std::pow(most / least, static_cast<double>(step) / steps);
    const Uncertain percent = damping.at(amplitude);
    json["trend"].push_back(
        {as_written(amplitude), as_written(percent.value), as_written(percent.lower_bound())});
  }
  for (const auto [value, sd] : mode.shape)
    json["shape"].push_back({as_written(value), as_written(sd)});
  return json;
}

/// That with the highest peak among those whose decay was used, at the sensor with that peak.
Json add_strongest_passage(const MeasuredRecords& measured, Page& page) {
  constexpr int frequencies = 96, columns = 900;
  const auto passage_of = [&](const DecayWindow& own) -> const MeasuredPassage& {
    return measured.records[own.record].passages[own.passage];
  };
  const DecayWindow& decay =
      *std::ranges::max_element(measured.found.decays, {}, [&](const DecayWindow& own) {
        return std::pair(own.refusal.empty(), std::ranges::max(passage_of(own).peaks));
      });
  const Record& record = measured.records[decay.record];
  const MeasuredPassage& passage = passage_of(decay);
  const Sensor& sensor =
      record.sensors[std::ranges::max_element(passage.peaks) - passage.peaks.begin()];
  const std::span<const float> signal = sensor.during(passage.stretch);
  const double highest_hz = measured.found.highest_hz;
  const std::vector<double> rows = geometric_frequencies(
      std::min(highest_hz, measured.found.modes.front().frequency_hz.value) / 4, highest_hz,
      frequencies);
  ScalogramLabels labels{"acceleration", "m/s²", record.time_s(passage.stretch.begin)};
  for (const IdentifiedMode& mode : measured.found.modes)
    labels.marks.push_back(
        {fmt::format("mode {}", labels.marks.size() + 1), mode.frequency_hz.value});
  add_figure(
      "scalogram",
      fmt::format("A strong passage, in {} at {}, by time and frequency. The train's rhythm ends "
                  "as it leaves, and the modes ring on.{}",
                  quote(record.name), quote(sensor.name),
                  decay.refusal.empty()
                      ? fmt::format(" The free decay was taken from {:.1f} s.", decay.from_s)
                      : ""),
      page);
  return scalogram_json(morlet_scalogram(signal, record.rate_hz, rows, columns),
                        SignalTrace(signal), labels);
}

void add_passages_table(const MeasuredRecords& measured, Page& page) {
  const std::span decays(measured.found.decays);
  std::vector<Cells> rows;
  for (const DecayWindow& decay : decays.first(std::min(decays.size(), max_listed_rows))) {
    const Record& record = measured.records[decay.record];
    const MeasuredPassage& passage = record.passages[decay.passage];
    rows.push_back(
        {{record.name, "name"},
         number(fmt::format("{:.1f}", record.time_s(passage.stretch.begin))),
         passage.train,
         number(passage.speed_kmh ? fmt::format("{:.0f}", *passage.speed_kmh) : ""),
         number((std::ranges::count(passage.is_lower_bound, true) > 0 ? "≥ " : "") +
                figure(std::ranges::max(passage.peaks))),
         {decay.refusal.empty() ? fmt::format("{:.1f} to {:.1f} s", decay.from_s, decay.to_s)
                                : decay.refusal,
          "where"}});
  }
  page.table(
      "table.design",
      {"Record", number("From, s"), "Train", number("km/h"), number("Peak, m/s²"), "Free decay"},
      rows);
  page.add("p.note",
           fmt::format("The peaks are under a low-pass filter at {:.3g} Hz.{}",
                       measured.records[decays.front().record].low_pass_hz,
                       decays.size() > rows.size() ? " passages.csv has the other passages." : ""));
}

void add_faults(std::span<const Record> records, std::string_view heading, Page& page) {
  std::vector<Cells> rows;
  for (const Record& record : records) {
    for (const RecordFault& fault : record.faults) {
      if (rows.size() < max_listed_rows) rows.push_back({{record.name, "name"}, fault.text});
    }
  }
  if (rows.empty()) return;
  page.add(heading, "Faults in the records").table("table.design", {"Record", "Fault"}, rows);
  if (rows.size() == max_listed_rows) page.add("p.note", "faults.csv has them all.");
}

void add_changes(const SetComparison& comparison, Page& page) {
  std::vector<Cells> rows;
  rows.reserve(comparison.changes.size());
  for (const ModeChange& change : comparison.changes) {
    rows.push_back({number(std::to_string(change.mode + 1)),
                    change.quantity == "shape"          ? "Shape at " + change.sensor
                    : change.quantity == "frequency_hz" ? "Frequency, Hz"
                                                        : "Damping, %",
                    number(fmt::format("{:.3f}", change.earlier)),
                    number(fmt::format("{:.3f}", change.present)),
                    number(fmt::format("{:+.3f}", change.present - change.earlier)),
                    number(fmt::format("{:.3f}", change.scatter)),
                    change.is_significant() ? Cell("changed", "beyond")
                                            : Cell("within the scatter", "where")});
  }
  page.add("h2", "Beside the earlier records")
      .table("table.design",
             {number("Mode"), "Quantity", number("Earlier"), number("Present"), number("Change"),
              number("Scatter"), ""},
             rows);
  page.add("p.note",
           "A change counts if it is over 2.58 times the scatter. The scatter is that within each "
           "set, so a change may also come from the weather: frost can raise a frequency by a "
           "tenth or more.");
}

}  // namespace

Json add_records(const MeasuredRecords& measured, double limit_ms2, std::string_view heading,
                 Page& page) {
  const Identification& found = measured.found;
  Json data{{"limit", limit_ms2}, {"sensors", found.sensors}, {"spectra", spectra_json(measured)}};
  for (const IdentifiedMode& mode : found.modes) {
    data["hz"].push_back(mode.frequency_hz.value);
    if (data["modes"].size() < max_drawn_modes)
      data["modes"].push_back(mode_figure_json(mode, limit_ms2));
  }
  page.add(heading, "Identified modes");
  add_modes_table(found, limit_ms2, page);
  add_figure("spectra", "The spectrum of all sensors together, with the modes that were found.",
             page);
  page.add(heading, "Damping against amplitude");
  add_figure("dampings",
             "Each dot is a part of a free decay, with its standard deviation. A cross is ambient "
             "vibration. The line is the estimate, and the dashes are the safe value. The red line "
             "is the limit's amplitude.",
             page);
  if (found.sensors.size() > 1) {
    page.add(heading, "Shapes");
    add_figure("measured-shapes",
               "Each mode at the sensors, in their order, with two standard deviations. A ring is "
               "a model's value.",
               page);
  }
  if (!found.decays.empty()) {
    page.add(heading, "Passages");
    data["scalogram"] = add_strongest_passage(measured, page);
    add_passages_table(measured, page);
  }
  add_faults(measured.records, heading, page);
  return data;
}

std::string records_html(const RecordsCase& input, const std::optional<SetComparison>& comparison,
                         const std::vector<std::string>& warnings, const RunFacts& run) {
  const MeasuredRecords& measured = input.present->get();
  const IdentifiedMode& first = measured.found.modes.front();
  Page page;
  add_heading(input.name, run, "Measured records", page);
  page.open("section.verdict passes")
      .add("h2", capitalised(counted(std::ssize(measured.found.modes), "mode")) + " found")
      .add("p", fmt::format("The records have {}. The lowest mode has {} Hz and {} % damping.",
                            contents_text(measured), uncertain_text(first.frequency_hz),
                            uncertain_text(first.damping_percent)))
      .close();
  add_warnings(warnings, page);
  if (comparison) add_changes(*comparison, page);
  const Json data{{"records", add_records(measured, input.limit_ms2, "h2", page)}};
  page.add("h2", "Inputs");
  add_source(input, page);
  return page.finish(input.name, text_of(data, -1), records_script);
}

}  // namespace viaduct::bridge
