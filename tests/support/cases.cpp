// Cases from a few lines of text.
#include "tests/support/cases.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/study/conclusion.hpp"
#include "bridge/study/simulator.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/studies.hpp"

namespace viaduct::bridge {

BridgeCase case_of(const std::string& bridge, const std::vector<std::string>& changes,
                   const Files& files) {
  Scratch scratch;
  for (const auto& [name, text] : files) scratch.write(name, text);
  std::vector<std::string> all{"traffic.trains=HSLM-A1", "traffic.speeds_kmh=259.2"};
  if (bridge.find("'modes'") == std::string::npos && bridge.find("'steel'") == std::string::npos)
    all.emplace_back("bridge.damping_percent=1");
  all.insert(all.end(), changes.begin(), changes.end());
  return read_bridge_case(scratch.write("deck.toml", "[bridge]\n" + bridge), all);
}

std::vector<double> frequencies_of(const BridgeCase& input) {
  std::vector<double> hz = input.mean_bridge.model->frequencies;
  for (double& frequency : hz) frequency *= input.mean_bridge.scale / two_pi;
  return hz;
}

Peaks peaks_of(const BridgeCase& input, const Kernels& kernels) {
  return swept_peaks(input.study, kernels, input.mean_bridge.model);
}

RoutePeaks first_peaks(const BridgeCase& input) {
  const Peaks peaks = peaks_of(input);
  return {peaks.displacements[0], peaks.accelerations[0], peaks.details.at(0).vehicle_acceleration,
          peaks.details[0].wheel_unloading};
}

const std::vector<float>& series(const History& history, std::string_view column) {
  return std::ranges::find(history.series, column, &Series::column)->values;
}

double order_of(const std::vector<float>& coarse, const std::vector<float>& middle,
                const std::vector<float>& fine, std::size_t rows) {
  double first = 0;
  double second = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    first += std::pow(coarse.at(row) - middle.at(2 * row), 2);
    second += std::pow(middle[2 * row] - fine.at(4 * row), 2);
  }
  return std::log2(first / second) / 2;
}

Appraisal appraisal_of(const BridgeCase& input) {
  const Study& study = input.study;
  Simulator simulator(study, {}, input.mean_bridge.model);
  const Task task{0, static_cast<int>(study.samples), 0, static_cast<int>(study.trains.size()), {}};
  StudyResults results;
  results.add(study, task, simulator.run(task));
  ModalModelCache deck(study, input.mean_bridge.model, ChannelChoice::all);
  Reliability counted;
  counted.failures.fragility = results.fragility(study);
  return conclude(study, deck, results, simulator.take_envelope(), counted, input.scope);
}

}  // namespace viaduct::bridge
