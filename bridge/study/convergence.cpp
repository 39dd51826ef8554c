// One crossing again, with a shorter step, a coarser mesh, and more modes.
#include "bridge/study/convergence.hpp"

#include <algorithm>
#include <future>

#include "base/error.hpp"
#include "bridge/solvers/response_recovery.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {
namespace {

Study of_one_crossing(Study study, const Crossing& crossing) {
  study.trains = {study.trains[crossing.train]};
  study.trains.front().vehicles.clear();
  study.speeds_kmh = {crossing.speed_kmh};
  study.attachments.clear();
  study.analysis.method = Method::modal;
  return study;
}

/// The speed follows the first frequency, so that a resonance stays one.
ConvergenceRun cross(std::string_view change, const Study& study, const BridgeSample& bridge,
                     double usual_frequency) {
  const ModalModel& model = *bridge.model;
  const double speed_kmh = study.speeds_kmh.front() * bridge.first_frequency() / usual_frequency;
  const double speed = bridge.speed(speed_kmh);
  const std::vector<Extreme> peaks =
      ResponseRecovery(study, bridge.model, study.trains.front())
          .examine(bridge, {bridge.sample, 0, speed_kmh},
                   std::array{Effect::acceleration, Effect::displacement}, nullptr);
  return {change,
          model.elements,
          model.modes(),
          bridge.first_frequency() / two_pi,
          level_distance(StepLevels(bridge.sweep_rule()).step_level(speed)) / speed,
          peaks[0].value,
          peaks[1].value};
}

BridgeSample with_half_the_step(BridgeSample bridge) {
  ModalModel model = *bridge.model;
  model.effects.clear();
  model.resolution.sweep_steps =
      2 * two_pi / bridge.sweep_rule().longest_time / bridge.highest_frequency();
  model.resolution.half_wave /= 2;
  bridge.model = std::make_shared<const ModalModel>(std::move(model));
  return bridge;
}

}  // namespace

// A mesh's error falls at least as the square of its elements' size, so a coarser mesh bounds it,
// and costs far less than a finer one.
std::vector<ConvergenceRun> convergence_of(const Study& study, const SharedModel& mean,
                                           const Properties& properties, const Crossing& crossing) {
  const Study plain = of_one_crossing(study, crossing);
  const BridgeSample bridge = ModalModelCache(study, mean).analyse(properties);
  const ModalModel& model = *bridge.model;
  const double frequency = bridge.first_frequency();
  std::vector<std::future<ConvergenceRun>> pending;
  const auto start = [&](std::string_view change, const Analysis& analysis) {
    pending.push_back(std::async(std::launch::async, [&, change, analysis] {
      Study changed = plain;
      changed.analysis = analysis;
      ModalModelCache deck(changed, mean->imported ? mean : nullptr);
      return cross(change, changed, deck.analyse(properties), frequency);
    }));
  };
  if (!model.imported) {
    Analysis coarser = plain.analysis;
    const auto halved = [](std::size_t count) { return static_cast<int>(count + 1) / 2; };
    coarser.elements_per_span =
        halved(model.elements / model.elements_across / bridge.structure->spans());
    coarser.elements_across = halved(model.elements_across);
    if (model.left_out.empty()) coarser.modes = model.modes();
    start("half as many elements", coarser);
  }
  Analysis more = plain.analysis;
  const int kept = model.choice().lowest;
  more.modes =
      std::min<int>(kept + std::clamp(kept / 2, 2, 16),
                    model.imported ? std::ssize(model.known_modes.frequencies) : max_modes);
  if (more.modes > kept) start("more modes", more);

  std::vector runs{cross("none", plain, bridge, frequency),
                   cross("half the time step", plain, with_half_the_step(bridge), frequency)};
  for (std::future<ConvergenceRun>& run : pending) {
    try {
      runs.push_back(run.get());
    } catch (const InputError&) {
      continue;  // as when so few elements cannot carry the modes
    }
  }
  return runs;
}

}  // namespace viaduct::bridge
