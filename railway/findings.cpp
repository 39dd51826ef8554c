// What the tasks of a study come to.
#include "railway/findings.hpp"

#include <algorithm>

namespace viaduct {
namespace {

constexpr std::size_t most_kept_failures = 100;

void offer(Governing& governing, Worst worst, std::int64_t sample, std::span<const double> values) {
  if (!governing.worst.offer(worst)) return;
  governing.sample = sample;
  governing.values.assign(values.begin(), values.end());
}

}  // namespace

Crossing crossing_of(const Study& study, std::int64_t sample, const Worst& worst) {
  return {sample, static_cast<int>(worst.cell / study.speeds_kmh.size()),
          worst.refined_kmh > 0 ? worst.refined_kmh : study.speed_kmh_of(worst.cell)};
}

void Findings::add(const Study& study, const Task& task, const TaskResult& result,
                   const SampleTaker& take) {
  add(result.examination);
  if (task.first_sample == mean_sample) return;
  refined_crossings += result.refined_crossings;
  passing_kmh = std::min(passing_kmh, result.passing_kmh);
  for (const Resonance& found : result.resonances) {
    const auto above = std::ranges::lower_bound(study.speeds_kmh, found.crossing.speed_kmh);
    Resonance& kept = resonances[{found.crossing.train, above - study.speeds_kmh.begin()}];
    if (found.acceleration >= kept.acceleration) kept = found;
  }
  for (const Failure& failure : result.failures) {
    if (first_failures.size() < most_kept_failures) first_failures.push_back(failure);
  }
  const std::size_t variables = study.variables.size();
  for (int i = 0; i < task.samples; ++i) {
    if (task.first_train == 0) {
      current_ = result.samples[i];
    } else {
      current_.merge(result.samples[i]);
    }
    if (task.first_train + task.trains < std::ssize(study.trains)) continue;
    const std::int64_t sample = task.first_sample + i;
    const auto values = std::span(result.values).subspan(i * variables, variables);
    offer(displacement, current_.displacement, sample, values);
    offer(acceleration, current_.acceleration, sample, values);
    offer(vehicle_acceleration, current_.vehicle_acceleration, sample, values);
    offer(wheel_unloading, current_.wheel_unloading, sample, values);
    if (current_.acceleration.value > 0) worst_accelerations.add({&current_.acceleration.value, 1});
    if (current_.acceleration.value > study.limits.acceleration || current_.failed > 0) ++exceeding;
    if (current_.plain_acceleration.value > study.limits.acceleration) ++plainly_exceeding;
    if (take) take(sample, values, current_);
  }
}

void Findings::add(const Examination& examination) {
  for (const Extreme& extreme : examination.extremes) {
    Extreme& kept = extremes.try_emplace(extreme.effect, extreme).first->second;
    if (extreme.value > kept.value) kept = extreme;
  }
  for (const auto& [effect, ranges] : examination.profiles) {
    std::vector<Range>& kept = profiles[effect];
    kept.resize(ranges.size());
    for (std::size_t i = 0; i < ranges.size(); ++i) kept[i].widen(ranges[i]);
  }
  checks.merge(examination.checks);
  passing_kmh = std::min(passing_kmh, examination.passing_kmh);
}

}  // namespace viaduct
