// What is kept of a task's peaks.
#include "bridge/study/statistics.hpp"

#include <algorithm>

namespace viaduct::bridge {
namespace {

/// One cell of the study, and where its samples' peaks start.
struct Place {
  std::uint32_t cell;
  std::size_t first;
};

void add_plain(const Peaks& peaks, Place place, double limit, EnvelopeCell& kept,
               TaskResult& result) {
  const std::span displacements(&peaks.displacements[place.first], peaks.samples);
  const std::span accelerations(&peaks.accelerations[place.first], peaks.samples);
  kept[Quantity::displacement].add(displacements);
  kept[Quantity::acceleration].add(accelerations);
  kept.over_limit +=
      std::ranges::count_if(accelerations, [limit](float peak) { return peak > limit; });
  for (std::size_t i = 0; i < peaks.samples; ++i) {
    result.samples[i][Quantity::displacement].offer({displacements[i], place.cell});
    result.samples[i][Quantity::acceleration].offer({accelerations[i], place.cell});
  }
}

// A failed crossing offers peaks of zero, so that a sample has a worst one even if all fail.
void add_detailed(const Study& study, const Peaks& peaks, Place place, EnvelopeCell& kept,
                  TaskResult& result) {
  const std::uint32_t cell = place.cell;
  const Train& train = study.train_of(cell);
  for (std::size_t at = place.first; SampleResult & sample : result.samples) {
    const Details& details = peaks.details[at];
    const float displacement = details.failed_at ? 0 : peaks.displacements[at];
    const float acceleration = details.failed_at ? 0 : peaks.accelerations[at];
    ++at;
    for (const QuantityDefinition& row : detailed_quantities) {
      if (row.given_by != GivenBy::moving_load_model &&
          (details.failed_at || !row.is_solved_under(train)))
        continue;
      kept[row.quantity].add({&(details.*row.value), 1});
      sample[row.quantity].offer({details.*row.value, cell});
    }
    sample[Quantity::displacement].offer({displacement, cell, 0, details.displacement_point});
    sample[Quantity::acceleration].offer({acceleration, cell, 0, details.acceleration_point});
    if (details.failed_at || acceleration > study.limits.acceleration) ++kept.over_limit;
    if (details.failed_at) {
      ++kept.failed;
      ++sample.failed;
      continue;
    }
    kept[Quantity::displacement].add({&displacement, 1});
    kept[Quantity::acceleration].add({&acceleration, 1});
    if (train.rides() && details.lifts_a_wheel()) ++kept.lifting;
  }
}

}  // namespace

void add_statistics(const Study& study, const Task& task, const Peaks& peaks, Envelope& envelope,
                    TaskResult& result) {
  const std::size_t speeds = study.speeds_kmh.size();
  for (std::size_t own = 0; own < peaks.cells; ++own) {
    const Place place{static_cast<std::uint32_t>(task.first_train * speeds + own),
                      peaks.index(own, 0)};
    if (peaks.details.empty()) {
      add_plain(peaks, place, study.limits.acceleration, envelope[place.cell], result);
    } else {
      add_detailed(study, peaks, place, envelope[place.cell], result);
    }
  }
  for (int i = 0; i < task.samples; ++i) {
    for (std::size_t own = 0; result.samples[i].failed > 0 && own < peaks.cells; ++own) {
      const auto time = peaks.details[peaks.index(own, i)].failed_at;
      const int train = task.first_train + static_cast<int>(own / speeds);
      if (time)
        result.failures.push_back({{task.first_sample + i, train, study.speed_kmh_of(own)}, *time});
    }
  }
}

void add_refined(const Study& study, Crossing crossing, const SpeedCurve& curve,
                 SampleResult& sample, TaskResult& result) {
  const auto cell = static_cast<std::uint32_t>(crossing.train * study.speeds_kmh.size());
  const Details none;
  for (const CurvePoint& point : curve) {
    if (!point.is_refined) continue;
    ++result.refined_crossings;
    if (point.failed()) {
      ++result.unsolved.crossings;
      continue;
    }
    const Details& details = point.details ? *point.details : none;
    const double speed_kmh = point.speed_kmh;
    sample[Quantity::displacement].offer(
        {point.displacement, cell, speed_kmh, details.displacement_point});
    sample[Quantity::acceleration].offer(
        {point.acceleration, cell, speed_kmh, details.acceleration_point});
    for (const QuantityDefinition& row : detailed_quantities) {
      if (point.details && row.is_solved_under(study.trains[crossing.train]))
        sample[row.quantity].offer({details.*row.value, cell, speed_kmh});
    }
  }
  for (const CurvePoint& resonance_peak : resonances_of(curve)) {
    crossing.speed_kmh = resonance_peak.speed_kmh;
    result.resonances.push_back(
        {crossing, resonance_peak.displacement, resonance_peak.acceleration});
  }
}

void add_screened(const Study& study, std::int64_t number,
                  std::span<const SpeedCurve* const> curves, SampleResult& sample,
                  TaskResult& result) {
  Resonance highest;
  for (int train = 0; train < std::ssize(curves); ++train) {
    const auto cell = static_cast<std::uint32_t>(train * study.speeds_kmh.size());
    for (const CurvePoint& point : *curves[train]) {
      if (!point.is_refined) continue;
      ++result.refined_crossings;
      sample[Quantity::displacement].offer({point.displacement, cell, point.speed_kmh});
      if (sample[Quantity::acceleration].offer({point.acceleration, cell, point.speed_kmh}))
        highest = {{number, train, point.speed_kmh}, point.displacement, point.acceleration};
    }
  }
  result.resonances.push_back(highest);
}

}  // namespace viaduct::bridge
