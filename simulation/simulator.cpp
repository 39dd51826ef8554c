// Turns the tasks of one study into peaks and effects, and keeps their envelope.
#include "simulation/simulator.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/error.hpp"
#include "simulation/assessment.hpp"
#include "simulation/direct_solver.hpp"
#include "simulation/refinement.hpp"
#include "simulation/responses.hpp"
#include "simulation/state_space.hpp"
#include "simulation/statistics.hpp"

namespace viaduct {
namespace {

Gauged gauged_for_trials(const Study& study) {
  if (study.limit_state_needs_examining()) return Gauged::all;
  return study.limit_state_needs_effects() ? Gauged::sag_and_twist : Gauged::nothing;
}

Gauged gauged_for_checks(const Study& study) {
  return study.examines_samples() ? Gauged::all : Gauged::sag_and_twist;
}

}  // namespace

Simulator::Simulator(const Study& study, const Kernels& kernels, SharedModel mean)
    : study_(&study),
      examines_(mean != nullptr),
      deck_(study, mean,
            std::max(gauged_for_trials(study),
                     examines_ ? gauged_for_checks(study) : Gauged::nothing)),
      trial_deck_(study, std::move(mean), gauged_for_trials(study)),
      modal_(study, study.analysis.double_precision ? double_sweep : kernels.sweep),
      rides_(study, kernels.ride),
      envelope_(study.crossings_per_sample()) {
  if (study.solver) routine_.emplace(study);
}

TaskResult Simulator::run(const Task& task) {
  const bool of_mean = task.first_sample == mean_sample;
  const bool refines = study_->analysis.refine_speeds;
  TaskResult result;
  result.samples.resize(task.samples);
  const auto samples = of_mean ? std::vector{deck_.analyse(study_->mean)} : draw(task, result);
  if (!of_mean || refines) sweep(task, samples);
  if (!of_mean) add_statistics(*study_, task, peaks_, envelope_, result);
  const auto crests = refines ? refine_speeds(task, samples, result) : std::vector<Resonance>();
  if (!of_mean) {
    for (auto own = result.samples.begin();
         const Response& response : responses_of(*study_, task, samples, peaks_, crests))
      own++->onset = response.onset;
  }
  if (examines_ && (of_mean || study_->examines_samples())) {
    examine(task, samples, result);
  } else if (examines_) {
    for (const Dynamics& sample : samples) assess_bridge(*study_, sample, result.examination);
  }
  if (of_mean && study_->examines_samples()) {
    // The samples alone are judged, and the mean bridge only gives the ranges along the deck.
    result.examination = {{}, {}, any_speed, std::move(result.examination.profiles)};
  }
  return result;
}

TrialResults Simulator::run(std::span<const Trial> trials, const Terms& terms) {
  TrialResults found{
      std::vector(trials.size(), Response{.onset = static_cast<int>(study_->speeds_kmh.size())}),
      {},
      false};
  std::vector<Dynamics> samples;
  std::vector<Response*> places;
  for (auto place = found.responses.begin(); const auto& [normals, noise] : trials) {
    const Properties properties = properties_at(*study_, normals, {});
    std::string flaw = find_flaw(*study_, properties).value_or(Misfit()).reason;
    try {
      if (flaw.empty()) {
        samples.emplace_back(trial_deck_.analyse(properties, terms.retrofit)).sample = noise;
        places.push_back(&*place);
      }
    } catch (const InputError& error) {
      flaw = error.cause();
    }
    if (found.flaw.empty()) found.flaw = flaw;
    ++place;
  }
  if (samples.empty()) return found;
  const Task task{
      0, static_cast<int>(samples.size()), 0, static_cast<int>(study_->trains.size()), {}};
  sweep(task, samples);
  TaskResult refined;
  refined.samples.resize(samples.size());
  const auto crests = study_->analysis.refine_speeds ? refine_speeds(task, samples, refined)
                                                     : std::vector<Resonance>();
  for (auto place = places.begin(); const Response& response : responses_of(
                                        *study_, task, samples, peaks_, crests, terms.powers))
    **place++ = response;
  found.has_failure = std::ranges::any_of(
      peaks_.details, [](const Details& own) { return own.failed_at.has_value(); });
  return found;
}

std::vector<Dynamics> Simulator::draw(const Task& task, TaskResult& result) {
  const std::size_t given = task.given.size() / task.samples;
  std::vector<Dynamics> samples;
  for (int i = 0; i < task.samples; ++i) {
    const std::int64_t sample = task.first_sample + i;
    const Properties properties =
        draw_sample(*study_, sample, std::span(task.given).subspan(i * given, given));
    append_values(*study_, properties, result.values);
    try {
      samples.push_back(deck_.analyse(properties));
    } catch (const InputError& error) {
      throw InputError("{} (in sample {})", error.what(), sample);
    }
    samples.back().sample = sample;
    result.samples[i].first_frequency_hz =
        properties[Property::first_frequency].value_or(samples.back().first_frequency() / hertz);
  }
  return samples;
}

void Simulator::sweep(const Task& task, std::span<const Dynamics> samples) {
  const auto trains = std::span(study_->trains).subspan(task.first_train, task.trains);
  peaks_.resize(trains.size() * study_->speeds_kmh.size(), samples.size());
  if (study_->analysis.method == Method::state_space) {
    solve_state_space(*study_, samples, trains, peaks_);
  } else {
    modal_.solve(samples, trains, peaks_);
  }
  if (study_->has_plain_peaks()) peaks_.add_details();
  if (!study_->is_linear()) solve_in_full(task, samples);
  for (std::size_t i = 0; study_->is_linear() && i < trains.size(); ++i) {
    if (trains[i].rides()) ride(samples, trains[i], i * study_->speeds_kmh.size());
  }
  for (const auto* values : {&peaks_.displacements, &peaks_.accelerations}) {
    const auto wild = std::ranges::find_if_not(*values, [](float x) { return x < Tally::ceiling; });
    if (wild == values->end()) continue;
    throw InputError("{}: sample {} has a peak of {:g}; check the units of the deck and the loads",
                     study_->origins.modes,
                     task.first_sample + (wild - values->begin()) % task.samples, *wild);
  }
}

void Simulator::ride(std::span<const Dynamics> samples, const Train& train,
                     std::size_t first_cell) {
  std::vector<Lane> lanes;
  for (std::uint32_t sample = 0; sample < samples.size(); ++sample) {
    for (std::size_t cell = first_cell; const double speed_kmh : study_->speeds_kmh) {
      lanes.push_back(
          {sample, static_cast<std::uint32_t>(peaks_.index(cell++, sample)), speed_kmh});
    }
  }
  rides_.solve(samples, train, std::move(lanes), peaks_);
}

void Simulator::solve_in_full(const Task& task, std::span<const Dynamics> samples) {
  for (std::size_t column = 0; column < samples.size(); ++column) {
    std::optional<DirectSolver> direct;
    if (!routine_) direct.emplace(*study_, samples[column]);
    for (int own = 0; own < task.trains; ++own) {
      const int train = task.first_train + own;
      const std::size_t cell = own * study_->speeds_kmh.size();
      direct ? direct->solve(study_->trains[train], cell, column, peaks_)
             : routine_->solve(samples[column], train, cell, column, peaks_);
    }
  }
}

// Bridges of one structure are refined together, while their tables last.
std::vector<Resonance> Simulator::refine_speeds(const Task& task, std::span<const Dynamics> samples,
                                                TaskResult& result) {
  std::vector<Resonance> crests;
  for (auto first = samples.begin(); first != samples.end();) {
    const auto last = std::find_if(first, samples.end(), [&](const Dynamics& sample) {
      return sample.structure != first->structure;
    });
    refine_alike(task, {first, last}, first - samples.begin(), result, crests);
    first = last;
  }
  for (auto* list : {&result.resonances, &crests})
    std::ranges::stable_sort(*list, {},
                             [](const Resonance& found) { return found.crossing.sample; });
  return crests;
}

void Simulator::refine_alike(const Task& task, std::span<const Dynamics> samples, std::size_t first,
                             TaskResult& result, std::vector<Resonance>& crests) {
  const std::vector<double>& speeds_kmh = study_->speeds_kmh;
  for (int own = 0; own < task.trains; ++own) {
    const int train = task.first_train + own;
    std::vector<SpeedCurve> curves(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
      for (std::size_t speed = 0; speed < speeds_kmh.size(); ++speed) {
        const std::size_t at = peaks_.index(own * speeds_kmh.size() + speed, first + i);
        curves[i].push_back(
            {speeds_kmh[speed], peaks_.displacements[at], peaks_.accelerations[at]});
      }
    }
    const Train& stock = study_->trains[train];
    const auto solve = [&](std::span<const Lane> lanes, Peaks& peaks) {
      if (!stock.rides()) return modal_.solve(samples, stock, lanes, peaks);
      peaks.add_details();
      rides_.solve(samples, stock, {lanes.begin(), lanes.end()}, peaks);
    };
    refine(*study_, solve, samples, train, curves);
    const auto cell = static_cast<std::uint32_t>(train * speeds_kmh.size());
    for (std::size_t i = first; const SpeedCurve& curve : curves) {
      result.refined_crossings += std::ssize(curve) - std::ssize(speeds_kmh);
      result.passing_kmh =
          std::min(result.passing_kmh,
                   passing_speed(curve, &CurvePoint::acceleration, study_->limits.acceleration));
      const std::int64_t sample = task.first_sample + static_cast<std::int64_t>(i);
      for (const auto [speed_kmh, displacement, acceleration] : resonances_of(curve)) {
        crests.push_back({{sample, train, speed_kmh}, displacement, acceleration});
        result.resonances.push_back(crests.back());
        result.samples[i].displacement.offer({displacement, cell, speed_kmh});
        result.samples[i].acceleration.offer({acceleration, cell, speed_kmh});
      }
      for (const auto [speed_kmh, displacement, acceleration] : records_of(curve))
        crests.push_back({{sample, train, speed_kmh}, displacement, acceleration});
      ++i;
    }
  }
}

// Train by train, since bridges of one model share an examiner. Checks are merged sample by
// sample, so that the first of equals is the same however the study is cut.
void Simulator::examine(const Task& task, std::span<const Dynamics> samples,
                        TaskResult& result) const {
  std::vector<Examination> parts(samples.size());
  for (int train = task.first_train; train < task.first_train + task.trains; ++train) {
    std::optional<Examiner> examiner;
    for (int i = 0; i < task.samples; ++i) {
      const Crossing crossing{task.first_sample + i, train};
      std::set<double> speeds_kmh(study_->speeds_kmh.begin(), study_->speeds_kmh.end());
      for (const Resonance& found : result.resonances) {
        if (found.crossing.sample == crossing.sample && found.crossing.train == train) {
          speeds_kmh.insert(found.crossing.speed_kmh);
        }
      }
      if (!examiner || examiner->model() != samples[i].model) {
        examiner.emplace(*study_, samples[i].model, study_->trains[train]);
      }
      assess(*study_, samples[i], *examiner, crossing,
             std::vector(speeds_kmh.begin(), speeds_kmh.end()), parts[i]);
    }
  }
  Examination& whole = result.examination;
  for (const Examination& part : parts) {
    whole.extremes.insert(whole.extremes.end(), part.extremes.begin(), part.extremes.end());
    whole.checks.merge(part.checks);
    whole.profiles = part.profiles;  // the mean bridge is alone in its task
    whole.passing_kmh = std::min(whole.passing_kmh, part.passing_kmh);
  }
}

}  // namespace viaduct
