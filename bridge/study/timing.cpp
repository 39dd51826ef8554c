// How long a study will take. A part of it grows until it is long enough to time: first in speeds
// from the highest down, then in trains, and then in bridges.
#include "bridge/study/timing.hpp"

#include "base/stopwatch.hpp"
#include "bridge/solvers/effort.hpp"
#include "bridge/study/simulator.hpp"
#include "reliability/random.hpp"

namespace viaduct::bridge {
namespace {

constexpr int growth = 4;

/// Runs so many bridges from the first, of a study that has only some of the speeds and trains.
using PartRunner = std::function<void(Simulator&, const Study& part, int first, int bridges)>;

/// Spread over the list, since the trains of a family grow longer.
std::vector<Train> some_trains(const std::vector<Train>& all, std::size_t count) {
  std::vector<Train> some(count);
  for (std::size_t i = 0; i < count; ++i) some[i] = all[(2 * i + 1) * all.size() / (2 * count)];
  return some;
}

/// A first bridge is examined in full, and later ones only where they could outdo it. So the first
/// is timed only if it is alone.
double seconds_each_of(const Study& part, const BridgeSample& mean, int bridges, bool is_alone,
                       const PartRunner& run) {
  Simulator simulator(part, {}, mean.model);
  if (!is_alone) run(simulator, part, 0, 1);
  const Stopwatch watch;
  run(simulator, part, is_alone ? 0 : 1, bridges);
  return watch.seconds() / bridges;
}

/// Of each bridge at all speeds and under all trains. What one crossing takes is mostly for the
/// bridge's modes, and so comes once.
double seconds_each(const Study& study, const BridgeSample& mean, std::int64_t all_bridges,
                    const PartRunner& run) {
  constexpr double enough_seconds = 0.15;
  constexpr double max_seconds = 1;
  constexpr double share_of_the_study = 0.01;
  const int max_bridges = static_cast<int>(std::clamp<std::int64_t>(all_bridges - 1, 1, 1024));
  Study part = study;
  std::size_t speeds = 1;
  std::size_t trains = 1;
  std::optional<double> once;
  constexpr int in_a_batch = 16;  // whose crossings share their tables and fill the vectors' lanes
  const bool are_batched =
      ModalModelCache(study).samples_share_shapes() && study.capabilities().has_kernels;
  for (int bridges = are_batched ? std::min(in_a_batch, max_bridges) : 1;;) {
    part.speeds_kmh.assign(study.speeds_kmh.end() - static_cast<std::ptrdiff_t>(speeds),
                           study.speeds_kmh.end());
    part.trains = some_trains(study.trains, trains);
    const double seconds = seconds_each_of(part, mean, bridges, all_bridges == 1, run);
    const double fixed = std::min(once.value_or(0), seconds / 2);
    const double whole =
        fixed + (seconds - fixed) * time_steps(study, mean) / time_steps(part, mean);
    const double worth = std::clamp(share_of_the_study * whole * static_cast<double>(all_bridges),
                                    enough_seconds, max_seconds);
    const bool is_whole = speeds == study.speeds_kmh.size() && trains == study.trains.size();
    if (seconds * bridges > worth || (is_whole && bridges == max_bridges)) return whole;
    once = once.value_or(seconds);
    if (is_whole) bridges = std::min(growth * bridges, max_bridges);
    if (speeds == study.speeds_kmh.size()) trains = std::min(growth * trains, study.trains.size());
    speeds = std::min(speeds * growth * growth, study.speeds_kmh.size());
  }
}

/// Screening grows cheaper as its table fills, so the last and largest batch gives the rest's rate.
double screened_seconds(Study study, const BridgeSample& mean, std::int64_t bridges,
                        const PartRunner& run) {
  constexpr double enough_seconds = 0.5;
  study.envelope_samples = 0;
  Simulator simulator(study, {}, mean.model);
  const Stopwatch whole;
  for (int done = 0, batch = 1;; batch *= growth) {
    batch = static_cast<int>(std::min<std::int64_t>(batch, bridges - done));
    const Stopwatch watch;
    run(simulator, study, done, batch);
    done += batch;
    if (done == bridges || (done > 1 && whole.seconds() > enough_seconds))
      return whole.seconds() + watch.seconds() / batch * static_cast<double>(bridges - done);
  }
}

}  // namespace

StudyTime time_study(const Study& study, const BridgeSample& mean, std::span<const double> given) {
  constexpr double longest_crossing_seconds = 0.5;
  const double modelled = modelled_seconds(study, mean);
  if (modelled > longest_crossing_seconds * static_cast<double>(study.crossings_per_sample()))
    return {modelled * static_cast<double>(study.samples), modelled};
  const auto run_samples = [&](Simulator& simulator, const Study& part, int first, int bridges) {
    const std::size_t width = given.size() / study.samples;
    const auto values = given.subspan(first * width, bridges * width);
    simulator.run(
        {first, bridges, 0, static_cast<int>(part.trains.size()), {values.begin(), values.end()}});
  };
  const auto run_mean = [](Simulator& simulator, const Study& part, int /*first*/,
                           int /*bridges*/) {
    simulator.run({mean_sample, 1, 0, static_cast<int>(part.trains.size()), {}});
  };
  const auto run_trials = [](Simulator& simulator, const Study& part, int first, int bridges) {
    std::vector<Trial> trials;
    trials.reserve(bridges);
    for (int i = first; i < first + bridges; ++i)
      trials.push_back({sobol_normals(part.variables.size(), 0, i), i});
    simulator.run(trials, {});
  };
  StudyTime time{study.envelope_samples
                     ? screened_seconds(study, mean, study.samples, run_samples)
                     : static_cast<double>(study.samples) *
                           seconds_each(study, mean, study.samples, run_samples)};
  if (study.examines_mean()) time.samples += seconds_each(study, mean, 1, run_mean);
  if (!study.reliability_options.settles && study.expected_bridges() == study.samples) return time;
  constexpr std::int64_t max_trials = 256;
  const std::int64_t trials = study.expected_bridges() - study.samples;
  time.trial = can_screen(study)
                   ? screened_seconds(study, mean, trials, run_trials) / static_cast<double>(trials)
                   : seconds_each(study, mean, max_trials, run_trials);
  return time;
}

double time_user_routine(const Study& study, const BridgeSample& mean) {
  const UserRoutine routine(study);
  const Stopwatch watch;
  std::ignore = routine.try_once(mean);
  return watch.seconds();
}

}  // namespace viaduct::bridge
