// How long a study will take. A part of it grows until it is long enough to time: first in speeds
// from the highest down, then in trains, and then in bridges.
#include "simulation/timing.hpp"

#include "base/stopwatch.hpp"
#include "reliability/random.hpp"
#include "simulation/effort.hpp"
#include "simulation/simulator.hpp"

namespace viaduct {
namespace {

constexpr double enough_seconds = 0.15;
constexpr std::size_t growth = 4;

/// Runs so many bridges of a study that has only some of the speeds and trains.
using PartRunner = std::function<void(Simulator&, const Study& part, int bridges)>;

/// Spread over the list, since the trains of a family grow longer.
std::vector<Train> some_trains(const std::vector<Train>& all, std::size_t count) {
  std::vector<Train> some(count);
  for (std::size_t i = 0; i < count; ++i) some[i] = all[(2 * i + 1) * all.size() / (2 * count)];
  return some;
}

/// Of each bridge at all speeds and under all trains.
double seconds_each(const Study& study, const Dynamics& mean, std::int64_t most_bridges,
                    const PartRunner& run) {
  Study part = study;
  std::size_t speeds = 1;
  std::size_t trains = 1;
  for (std::int64_t bridges = 1;;) {
    part.speeds_kmh.assign(study.speeds_kmh.end() - static_cast<std::ptrdiff_t>(speeds),
                           study.speeds_kmh.end());
    part.trains = some_trains(study.trains, trains);
    const Stopwatch watch;
    Simulator simulator(part, {}, mean.model);
    run(simulator, part, static_cast<int>(bridges));
    const bool is_whole = speeds == study.speeds_kmh.size() && trains == study.trains.size();
    if (watch.seconds() > enough_seconds || (is_whole && bridges == most_bridges))
      return watch.seconds() / static_cast<double>(bridges) * time_steps(study, mean) /
             time_steps(part, mean);
    if (is_whole) bridges = std::min<std::int64_t>(growth * bridges, most_bridges);
    if (speeds == study.speeds_kmh.size()) trains = std::min(growth * trains, study.trains.size());
    speeds = std::min(growth * growth * speeds, study.speeds_kmh.size());
  }
}

}  // namespace

StudyTime time_study(const Study& study, const Dynamics& mean, std::span<const double> given) {
  constexpr double longest_crossing_seconds = 0.5;
  const double modelled = modelled_seconds(study, mean);
  if (modelled > longest_crossing_seconds * static_cast<double>(study.crossings_per_sample()))
    return {modelled * static_cast<double>(study.samples), modelled};
  const auto run_from = [&](std::int64_t first) {
    return [&, first](Simulator& simulator, const Study& part, int bridges) {
      const auto values = given.first(first == 0 ? given.size() / study.samples * bridges : 0);
      simulator.run({first,
                     bridges,
                     0,
                     static_cast<int>(part.trains.size()),
                     {values.begin(), values.end()}});
    };
  };
  StudyTime time{static_cast<double>(study.samples) *
                 seconds_each(study, mean, study.samples, run_from(0))};
  if (study.examines_mean()) time.samples += seconds_each(study, mean, 1, run_from(mean_sample));
  if (!study.inquiry.settles && study.expected_bridges() == study.samples) return time;
  constexpr std::int64_t most_trials = 256;
  time.trial = seconds_each(study, mean, most_trials,
                            [](Simulator& simulator, const Study& part, int bridges) {
                              std::vector<Trial> trials;
                              trials.reserve(bridges);
                              for (int i = 0; i < bridges; ++i)
                                trials.push_back({sobol_normals(part.variables.size(), 0, i), i});
                              simulator.run(trials, {});
                            });
  return time;
}

}  // namespace viaduct
