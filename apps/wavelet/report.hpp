// What a wavelet case has to report.
#pragma once

#include "apps/wavelet/case.hpp"
#include "apps/wavelet/level_survey.hpp"
#include "compute/device.hpp"
#include "formats/report/run_facts.hpp"
#include "formats/report/scalogram_figure.hpp"

namespace viaduct::wavelet {

/// What a transform with a known rate shows of its first signal.
struct SignalFindings {
  SignalTrace trace;
  Scalogram scalogram;
  std::vector<LevelBand> bands{};  ///< of a discrete transform, and of all its signals
};

/// What a wavelet transform found, how it ran, and on which device.
struct WaveletOutcome {
  std::optional<SignalFindings> findings;
  RunFacts run;
  DeviceInfo device;
};

/// The largest amplitude of a scalogram, and its place.
struct ScalogramPeak {
  double amplitude = 0, frequency_hz = 0, time_s = 0;
};

ScalogramPeak peak_of(const Scalogram& scalogram, const Sampling& sampling);

/// "Haar transform of 3 signals of 1,000 values, 5 levels"
std::string work_text(const WaveletCase& input);
/// "level 3", "approximation"
std::string band_name(const LevelBand& band);
std::string verdict_text(const WaveletCase& input, const WaveletOutcome& outcome);
std::string summary_json(const WaveletCase& input, const WaveletOutcome& outcome);
/// Of an outcome with findings.
std::string report_html(const WaveletCase& input, const WaveletOutcome& outcome);

}  // namespace viaduct::wavelet
