// A wavelet case in words, and its summary.
#include "apps/wavelet/report.hpp"

#include "formats/report/summary_parts.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::wavelet {
namespace {

std::string result_lines(const Discrete& transform, const WaveletOutcome& outcome) {
  const std::vector<Shape> made = transform.outputs();
  const auto each = [&](const Shape& array, std::string_view file) {
    return fmt::format("{}{}, in {}", counted(array.rows, "value"),
                       array.columns > 1 ? " each" : "", file);
  };
  std::string text =
      labelled(transform.inverse ? "signal" : "approximation", each(made[0], "result.npy"));
  if (made.size() > 1) text += labelled("details", each(made[1], "details.npy"));
  if (!outcome.findings) return text;
  const LevelBand most = std::ranges::max(outcome.findings->bands, {}, &LevelBand::energy_share);
  return text + labelled("most energy",
                         fmt::format("{:.1f} % in {}, from {} to {} Hz", 100 * most.energy_share,
                                     band_name(most), figure(most.from_hz), figure(most.to_hz)));
}

std::string result_lines(const MorletAnalysis& analysis, const WaveletCase& input,
                         const Scalogram& scalogram) {
  const ScalogramPeak peak = peak_of(scalogram, *input.sampling);
  return labelled("amplitudes", counted(scalogram.columns(), "column") + ", in result.npy") +
         (analysis.has_coefficients ? labelled("coefficients", "in coefficients.npy") : "") +
         labelled("largest",
                  fmt::format("{:.3g} at {} Hz and {} s{}", peak.amplitude,
                              figure(peak.frequency_hz), figure(peak.time_s),
                              input.signals().columns > 1 ? ", in the first signal" : ""));
}

void add_results(const Discrete& transform, const WaveletCase& input, const WaveletOutcome& outcome,
                 Json& summary, Json& inputs) {
  inputs[transform.inverse ? "approximation" : "signal"] = input.files[1].string();
  inputs["levels"] = transform.levels;
  inputs["details"] = !transform.inverse      ? Json(transform.has_details)
                      : transform.has_details ? Json(input.files.back().string())
                                              : Json();
  for (int level = transform.levels; level > 0; --level)
    summary["level_lengths"].push_back(transform.length(level));
  if (!outcome.findings) return;
  // Tiles arrive in any order, which only digits beyond those written can tell.
  for (const LevelBand& band : outcome.findings->bands) {
    summary["bands"].push_back({{"name", band_name(band)},
                                {"from_hz", band.from_hz},
                                {"to_hz", band.to_hz},
                                {"energy_share", as_written(band.energy_share)}});
  }
}

void add_results(const MorletAnalysis& analysis, const WaveletCase& input,
                 const WaveletOutcome& outcome, Json& summary, Json& inputs) {
  const Scalogram& scalogram = outcome.findings->scalogram;
  const auto [amplitude, frequency_hz, time_s] = peak_of(scalogram, *input.sampling);
  inputs.update({{"signal", input.files[1].string()},
                 {"lowest_hz", analysis.frequencies_hz.front()},
                 {"highest_hz", analysis.frequencies_hz.back()},
                 {"frequencies", analysis.frequencies_hz.size()},
                 {"cycles", analysis.cycles},
                 {"columns", analysis.columns},
                 {"coefficients", analysis.has_coefficients}});
  summary.update(
      {{"largest", {{"amplitude", amplitude}, {"frequency_hz", frequency_hz}, {"time_s", time_s}}},
       {"column_s", static_cast<double>(scalogram.column_samples) / scalogram.rate_hz},
       {"frequencies_hz", scalogram.frequencies_hz},
       {"cone_s", scalogram.cone_s}});
}

}  // namespace

ScalogramPeak peak_of(const Scalogram& scalogram, const Sampling& sampling) {
  const auto largest = std::ranges::max_element(scalogram.amplitudes);
  const std::int64_t index = largest - scalogram.amplitudes.begin();
  const std::int64_t first = index % scalogram.columns() * scalogram.column_samples;
  const std::int64_t last = std::min(first + scalogram.column_samples, scalogram.samples) - 1;
  return {*largest, scalogram.frequencies_hz[index / scalogram.columns()],
          sampling.start_s + static_cast<double>(first + last) / 2 / sampling.rate_hz};
}

std::string work_text(const WaveletCase& input) {
  const std::string work = fmt::format(
      "{} transform of {} of {}",
      input.wavelet.starts_with("db") ? input.wavelet : capitalised(input.wavelet),
      counted(input.signals().columns, "signal"), counted(input.signals().rows, "value"));
  if (const auto* transform = std::get_if<Discrete>(&input.analysis)) {
    return fmt::format("{}{}, {}", transform->inverse ? "inverse " : "", work,
                       counted(transform->levels, "level"));
  }
  const std::vector<double>& hz = std::get<MorletAnalysis>(input.analysis).frequencies_hz;
  if (hz.size() == 1) return fmt::format("{}, at {} Hz", work, figure(hz.front()));
  return fmt::format("{}, {} frequencies from {} to {} Hz", work, hz.size(), figure(hz.front()),
                     figure(hz.back()));
}

std::string band_name(const LevelBand& band) {
  return band.is_approximation ? "approximation" : fmt::format("level {}", band.level);
}

std::string verdict_text(const WaveletCase& input, const WaveletOutcome& outcome) {
  const std::int64_t servers = std::ssize(outcome.run.servers);
  const auto* transform = std::get_if<Discrete>(&input.analysis);
  return fmt::format("{}: {}, in {}\n", input.name, work_text(input),
                     duration(outcome.run.seconds)) +
         labelled("on",
                  (servers > 0 ? counted(servers, "server") + ", " : "") + outcome.device.name) +
         (transform ? result_lines(*transform, outcome)
                    : result_lines(std::get<MorletAnalysis>(input.analysis), input,
                                   outcome.findings->scalogram)) +
         warning_lines(input.warnings);
}

std::string summary_json(const WaveletCase& input, const WaveletOutcome& outcome) {
  Json summary = run_json("wavelet", outcome.run);
  summary.update({{"device", outcome.device.kind},
                  {"precision", precision_name(input.signals().precision)},
                  {"signals", input.signals().columns},
                  {"length", input.signals().rows}});
  if (input.sampling)
    summary.update({{"rate_hz", input.sampling->rate_hz}, {"start_s", input.sampling->start_s}});
  Json inputs{{"wavelet", input.wavelet}};
  std::visit([&](const auto& own) { add_results(own, input, outcome, summary, inputs); },
             input.analysis);
  if (input.column) inputs["column"] = *input.column;
  summary.update(
      {{"warnings", input.warnings}, {"inputs", inputs}, {"ranks", ranks_json(outcome.run)}});
  return text_of(summary) + "\n";
}

}  // namespace viaduct::wavelet
