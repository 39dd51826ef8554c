// What the tasks of a study come to.
#include "bridge/study/study_results.hpp"

#include <algorithm>
#include <numeric>

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_kept_failures = 100;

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

void StudyResults::add(const Study& study, const Task& task, const TaskResult& result) {
  add_crossings(study, task, result);
  if (task.has_samples()) add_samples(study, task, result.values, result.samples);
}

void StudyResults::add_crossings(const Study& study, const Task& task, const TaskResult& result) {
  add(result.examination);
  if (!task.has_samples()) return;
  refined_crossings += result.refined_crossings;
  unsolved.merge(result.unsolved);
  for (const Resonance& found : result.resonances) {
    const auto above = std::ranges::lower_bound(study.speeds_kmh, found.crossing.speed_kmh);
    keep({found.crossing.train, above - study.speeds_kmh.begin()}, found);
  }
  keep(result.failures);
}

void StudyResults::add_samples(const Study& study, const Task& task, std::span<const double> values,
                               std::span<const SampleResult> samples, const SampleTaker& take) {
  const std::size_t variables = study.variables.size();
  for (int i = 0; i < task.samples; ++i) {
    if (task.first_train == 0) {
      unfinished = samples[i];
    } else {
      unfinished.merge(samples[i]);
    }
    if (task.first_train + task.trains < std::ssize(study.trains)) continue;
    const std::int64_t sample = task.first_sample + i;
    const auto own = values.subspan(i * variables, variables);
    for (const QuantityDefinition& row : quantities)
      offer(governing[row.quantity], unfinished[row.quantity], sample, own);
    const float acceleration = unfinished[Quantity::acceleration].value;
    if (acceleration > 0) worst_accelerations.add({&acceleration, 1});
    if (acceleration > study.limits.acceleration || unfinished.failed > 0) ++exceeding;
    if (unfinished[Quantity::plain_acceleration].value > study.limits.acceleration)
      ++plainly_exceeding;
    if (unfinished.first_failing < std::ssize(study.speeds_kmh))
      ++first_failing_counts[{unfinished.first_failing, sample % scrambles}];
    if (take) take(sample, own, unfinished);
  }
}

void StudyResults::add(const Examination& examination) {
  for (const Extreme& extreme : examination.extremes) keep(extreme);
  widen(profiles, examination.profiles);
  checks.merge(examination.checks);
  bridge::merge(examination.trains, trains);
  passing_kmh = std::min(passing_kmh, examination.passing_kmh);
}

void StudyResults::merge(const StudyResults& later) {
  for (const QuantityDefinition& row : quantities) {
    const auto& [worst, sample, values] = later.governing[row.quantity];
    offer(governing[row.quantity], worst, sample, values);
  }
  worst_accelerations.merge(later.worst_accelerations);
  exceeding += later.exceeding;
  plainly_exceeding += later.plainly_exceeding;
  for (const auto& [place, count] : later.first_failing_counts)
    first_failing_counts[place] += count;
  refined_crossings += later.refined_crossings;
  unsolved.merge(later.unsolved);
  keep(later.first_failures);
  for (const auto& [place, found] : later.resonances) keep(place, found);
  for (const auto& [effect, extreme] : later.extremes) keep(extreme);
  widen(profiles, later.profiles);
  checks.merge(later.checks);
  bridge::merge(later.trains, trains);
  passing_kmh = std::min(passing_kmh, later.passing_kmh);
}

Fragility StudyResults::fragility(const Study& study) const {
  Fragility found;
  std::array<std::int64_t, scrambles> failing{};
  auto next = first_failing_counts.begin();
  for (int speed = 0; speed < std::ssize(study.speeds_kmh); ++speed) {
    for (; next != first_failing_counts.end() && next->first.first == speed; ++next)
      failing.at(next->first.second) += next->second;
    found.push_back(
        study.reliability_options.scheme == Scheme::sobol
            ? Estimate::scrambled(failing, study.samples)
            : Estimate::counted(std::reduce(failing.begin(), failing.end()), study.samples));
  }
  return found;
}

void StudyResults::keep(const Extreme& extreme) {
  Extreme& kept = extremes.try_emplace(extreme.effect, extreme).first->second;
  if (extreme.value > kept.value) kept = extreme;
}

void StudyResults::keep(std::span<const Failure> failures) {
  for (const Failure& failure : failures) {
    if (first_failures.size() < max_kept_failures) first_failures.push_back(failure);
  }
}

void StudyResults::keep(std::pair<int, std::size_t> place, const Resonance& found) {
  Resonance& kept = resonances[place];
  if (found.acceleration >= kept.acceleration) kept = found;
}

}  // namespace viaduct::bridge
