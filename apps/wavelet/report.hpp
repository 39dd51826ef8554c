// What a wavelet case has to report.
#pragma once

#include "apps/wavelet/case.hpp"
#include "compute/device.hpp"
#include "formats/report/run_facts.hpp"

namespace viaduct::wavelet {

/// How a wavelet transform ran, and on which device.
struct WaveletOutcome {
  RunFacts run;
  DeviceInfo device;
};

/// "Haar transform of 3 signals of 1,000 values, 5 levels"
std::string work_text(const WaveletCase& input);
std::string verdict_text(const WaveletCase& input, const WaveletOutcome& outcome);
std::string summary_json(const WaveletCase& input, const WaveletOutcome& outcome);

}  // namespace viaduct::wavelet
