// A wavelet case's report.html.
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <ranges>

#include "apps/wavelet/report.hpp"
#include "formats/headings.hpp"
#include "formats/report/report_parts.hpp"
#include "formats/report/wording.hpp"
#include "texts/scalogram_script.hpp"

namespace viaduct::wavelet {
namespace {

/// From a column's name, such as "acceleration_ms2" or "Strain [µm/m]".
ScalogramLabels labels_of(const WaveletCase& input) {
  ScalogramLabels labels{.start_s = input.sampling->start_s,
                         .has_octave_bands = std::holds_alternative<Discrete>(input.analysis)};
  if (!input.column) return labels;
  const auto [name, unit] = split_brackets(*input.column);
  const Column key{std::string(name)};
  labels.quantity = boost::trim_copy(unit.empty() ? key.stem() : key.key);
  labels.unit = unit.empty() ? key.unit() : unit;
  boost::replace_all(labels.quantity, "_", " ");
  boost::replace_all(labels.unit, "_per_", "/");
  if (labels.unit == "ms2") labels.unit = "m/s²";
  return labels;
}

void add_signal_tiles(const WaveletCase& input, const SignalFindings& findings,
                      std::string_view unit, Page& page) {
  const auto tile = [&](std::string_view label, const std::string& value) {
    page.open("div").add("span", label).add("strong", value).close();
  };
  const double rate = input.sampling->rate_hz;
  page.open("div.tiles");
  if (findings.bands.empty()) {
    const ScalogramPeak peak = peak_of(findings.scalogram, *input.sampling);
    tile("Largest amplitude", fmt::format("{:.3g} {}", peak.amplitude, unit));
    tile("Its frequency", figure(peak.frequency_hz) + " Hz");
    tile("Its time", figure(peak.time_s) + " s");
  }
  tile("Length", figure(static_cast<double>(input.signals().rows) / rate) + " s");
  tile("Sampling rate", figure(rate) + " Hz");
  page.close();
}

std::string caption_of(const WaveletCase& input) {
  const std::string subject = input.signals().columns > 1 ? "The first signal" : "The signal";
  const auto* morlet = std::get_if<MorletAnalysis>(&input.analysis);
  if (!morlet) {
    return subject +
           ", and the size of its details in its own unit. Each level is one octave, and the "
           "approximation is not shown. Any grey area is influenced by the signal's ends.";
  }
  // A Gaussian is 2.355 σ wide at half its height.
  return fmt::format(
      "{}, and its amplitude by time and frequency. A steady sine reads its own amplitude. With "
      "cycles = {:g}, a sine is {:.0f} % of its frequency wide and an impulse is {:.1f} periods "
      "long, at half their height. The grey area is the cone of influence of the signal's ends.",
      subject, morlet->cycles, 235.5 / morlet->cycles, 2.355 * Morlet{1, morlet->cycles}.width());
}

void add_bands(const WaveletCase& input, std::span<const LevelBand> bands, Page& page) {
  std::vector<Cells> rows;
  rows.reserve(bands.size());
  for (const LevelBand& band : bands | std::views::reverse) {
    rows.push_back({capitalised(band_name(band)), number(figure(band.from_hz)),
                    number(figure(band.to_hz)),
                    number(fmt::format("{:.1f} %", 100 * band.energy_share))});
  }
  page.add("h2", input.signals().columns > 1 ? "Energy of all signals" : "Energy");
  page.table("table", {"Band", number("From, Hz"), number("To, Hz"), number("Share")}, rows);
  page.add("p.note", "Neighbouring bands overlap: most with Haar's wavelet, and least with db20.");
}

}  // namespace

std::string report_html(const WaveletCase& input, const WaveletOutcome& outcome) {
  const SignalFindings& findings = *outcome.findings;
  const ScalogramLabels labels = labels_of(input);
  Page page;
  add_heading(input.name, outcome.run, work_text(input), page);
  add_warnings(input.warnings, page);
  add_signal_tiles(input, findings, labels.unit, page);
  page.add("h2", "Time and frequency");
  add_figure("scalogram", caption_of(input), page);
  if (!findings.bands.empty()) add_bands(input, findings.bands, page);
  page.add("h2", "Inputs");
  add_source(input, page);
  return page.finish(input.name,
                     text_of(scalogram_json(findings.scalogram, findings.trace, labels), -1),
                     fmt::format("{}drawScalogram(\"scalogram\", data);\n", scalogram_script));
}

}  // namespace viaduct::wavelet
