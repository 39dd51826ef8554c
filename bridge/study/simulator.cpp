// Turns the tasks of one study into peaks, checks and effects, and keeps their envelope.
#include "bridge/study/simulator.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/error.hpp"
#include "bridge/checks/range_search.hpp"
#include "bridge/checks/responses.hpp"
#include "bridge/decks/samples.hpp"
#include "bridge/study/statistics.hpp"

namespace viaduct::bridge {
namespace {

ChannelChoice channels_for(Rule rule) {
  const CheckDefinition& check = definition_of(rule);
  if (check.source == CheckInput::peaks) return ChannelChoice::nothing;
  const bool is_usual = check.effect == Effect::sag || check.effect == Effect::twist ||
                        check.effect == Effect::uplift ||
                        (check.effect && definition_of(*check.effect).is_static);
  return check.required && is_usual ? ChannelChoice::for_required_checks : ChannelChoice::all;
}

ChannelChoice channels_for_trials(const Study& study) {
  ChannelChoice most = ChannelChoice::nothing;
  for (const Rule rule : study.limit_state) most = std::max(most, channels_for(rule));
  return most;
}

ChannelChoice channels_for_samples(const Study& study) {
  if (std::ranges::count(speed_rules(study), ChannelChoice::all, channels_for) > 0)
    return ChannelChoice::all;
  return std::max(channels_for_trials(study), study.examines_samples() || study.gives_ranges(0)
                                                  ? ChannelChoice::all
                                                  : ChannelChoice::for_required_checks);
}

/// Those that any output has, of a bridge that is examined at many speeds. The checks that fail a
/// bridge have a search of their own.
std::vector<Effect> effects_to_read(const Study& study, const BridgeSample& bridge) {
  std::vector<Effect> effects = bridge.model->all_effects();
  std::erase_if(effects, [&](Effect effect) {
    if (effect == Effect::uplift) return bridge.sample == mean_sample;
    return study.is_only_ranked && !study.profiles(effect) && effect != Effect::sag;
  });
  return effects;
}

/// The mean bridge gives only effects, which the modes give as well as a slower linear solver.
Method method_for(const Study& study, const Task& task) {
  const Method method = study.analysis.method;
  return task.first_sample == mean_sample && !capabilities_of(method).examines_every_crossing
             ? Method::modal
             : method;
}

void refuse_wild(const Study& study, std::int64_t sample, float peak) {
  if (peak < Histogram::ceiling) return;
  throw InputError("{}: sample {} has a peak of {:g}; check the units of the deck and the loads",
                   study.origins.modes, sample, peak);
}

/// So many bridges from the first are refined together: those of one structure, whose tables they
/// share. The methods on a full model take one at a time.
std::size_t group_size(const Study& study, std::span<const BridgeSample> samples) {
  constexpr std::size_t in_the_cache = 16;
  if (!study.analysis.refine_speeds) return std::min(samples.size(), in_the_cache);
  if (!study.is_linear()) return 1;
  return std::ranges::find_if(
             samples,
             [&](const BridgeSample& one) { return one.structure != samples[0].structure; }) -
         samples.begin();
}

}  // namespace

Simulator::Simulator(const Study& study, const Kernels& kernels, SharedModel mean)
    : study_(&study),
      deck_(study, mean, channels_for_samples(study)),
      trial_deck_(study, std::move(mean), channels_for_trials(study)),
      solvers_(study, kernels),
      screening_(study, solvers_.modal),
      bounds_(study),
      envelope_(study.crossings_per_sample()) {
  if (study.envelope_samples) deck_.allow_reduction();
  if (can_screen(study)) trial_deck_.allow_reduction();
}

TaskResult Simulator::run(const Task& task) {
  if (task.first_sample == mean_sample)
    return study_->screens_mean ? screen_mean() : run_in_full(task);
  if (!task.is_for_envelope) return study_->envelope_samples ? screen(task) : run_in_full(task);
  add_to_envelope(task);
  return {};
}

TaskResult Simulator::screen_mean() {
  const BridgeSample mean = deck_.analyse(study_->mean);
  TaskResult result;
  result.examination = search_ranges(*study_, mean, effects_to_read(*study_, mean), bounds_,
                                     screening_.table_of(mean).modal_bounds());
  if (study_->gives_curves(mean_sample)) result.examination.trains = screening_.curves_of(mean);
  return result;
}

TaskResult Simulator::run_in_full(const Task& task) {
  const bool of_mean = task.first_sample == mean_sample;
  TaskResult result;
  Examination& examination = result.examination;
  result.samples.resize(task.samples);
  const auto samples = of_mean ? std::vector{deck_.analyse(study_->mean)} : draw(task, result);
  const bool is_profiled = study_->gives_ranges(task.first_sample);
  if (is_profiled) examination.profiles = std::move(mean_profiles_);
  CrossingSolver solver(*study_, solvers_, method_for(*study_, task), !of_mean,
                        is_profiled ? &examination.profiles : nullptr);
  sweep(task, samples, solver);
  if (!of_mean) add_statistics(*study_, task, peaks_, envelope_, result);

  const bool is_examined = is_profiled || study_->examines_samples();
  const bool lists_refined = !of_mean && study_->analysis.refine_speeds;
  for_each_sample(task, samples, solver, false, [&](std::size_t i, const auto& curves) {
    const BridgeSample& bridge = samples[i];
    CheckSearch search(*study_, bridge, task.first_train, curves, bounds_);
    for (int train = task.first_train; const SpeedCurve* curve : curves) {
      if (is_examined) examine(search, train, *curve, examination);
      if (lists_refined)
        add_refined(*study_, {bridge.sample, train}, *curve, result.samples[i], result);
      ++train;
    }
    if (study_->is_only_ranked) check_trains(search, examination);
    if (of_mean) return;
    result.samples[i].first_failing = check_sample(*study_, bridge.sample, search, examination);
    if (bridge.short_of_modes && task.first_train == 0) ++result.unsolved.samples_short_of_modes;
  });
  if (is_profiled) mean_profiles_ = examination.profiles;
  if (of_mean && study_->examines_samples())
    examination = {{}, {}, any_speed, std::move(examination.profiles)};
  return result;
}

TaskResult Simulator::screen(const Task& task) {
  TaskResult result;
  result.samples.resize(task.samples);
  const std::vector<BridgeSample> samples = draw(task, result);
  screening_.screen(samples, study_->seeks_only_its_speed ? Sought::speed : Sought::peaks,
                    [&](std::size_t i, const auto& curves, Unsimulated others) {
                      const BridgeSample& bridge = samples[i];
                      SampleResult& found = result.samples[i];
                      add_screened(*study_, bridge.sample, curves, found, result);
                      refuse_wild(*study_, bridge.sample, found[Quantity::displacement].value);
                      refuse_wild(*study_, bridge.sample, found[Quantity::acceleration].value);
                      CheckSearch search(*study_, bridge, 0, curves, bounds_, others);
                      found.first_failing =
                          check_sample(*study_, bridge.sample, search, result.examination);
                      if (study_->lists_trains()) check_trains(search, result.examination);
                      if (bridge.short_of_modes) ++result.unsolved.samples_short_of_modes;
                    });
  return result;
}

void Simulator::add_to_envelope(const Task& task) {
  TaskResult unused;
  unused.samples.resize(task.samples);
  CrossingSolver solver(*study_, solvers_, study_->analysis.method, false);
  sweep(task, draw(task, unused), solver);
  add_statistics(*study_, task, peaks_, envelope_, unused);
}

TrialResults Simulator::run(std::span<const Trial> trials, const LimitStateOptions& terms) {
  TrialResults found{
      std::vector(trials.size(),
                  Response{.first_failing = static_cast<int>(study_->speeds_kmh.size())}),
      {},
      false};
  std::vector<BridgeSample> samples;
  std::vector<Response*> places;
  for (auto place = found.responses.begin(); const auto& [normals, noise] : trials) {
    Response& response = *place++;
    const Properties properties = properties_at(*study_, normals, {});
    if (find_invalid_geometry(*study_, properties)) continue;  // ImpossibleBridges covers it
    try {
      samples.emplace_back(trial_deck_.analyse(properties, terms.retrofit)).sample = noise;
      places.push_back(&response);
    } catch (const InputError& error) {
      if (found.invalid_reason.empty()) found.invalid_reason = error.cause();
      response = {unsolved_utilisation};
      found.has_failure = true;
    }
  }
  if (samples.empty()) return found;
  const auto respond = [&](std::size_t i, const auto& curves,
                           std::optional<Unsimulated> others = {}) {
    CheckSearch search(*study_, samples[i], 0, curves, bounds_, others);
    const bool is_short = samples[i].short_of_modes;
    *places[i] = is_short ? Response{unsolved_utilisation} : response_of(*study_, search, terms);
    found.has_failure =
        found.has_failure || is_short || search.first_unsolved().failed_kmh < any_speed;
  };
  if (can_screen(*study_)) {
    screening_.screen(samples, terms.only_counts ? Sought::failure : Sought::margin, respond);
    return found;
  }
  const Task task{
      0, static_cast<int>(samples.size()), 0, static_cast<int>(study_->trains.size()), {}};
  CrossingSolver solver(*study_, solvers_, study_->analysis.method,
                        channels_for_trials(*study_) != ChannelChoice::nothing);
  sweep(task, samples, solver);
  for_each_sample(task, samples, solver, true, respond);
  return found;
}

FullPeaks Simulator::run(const FullCrossings& crossings) {
  BridgeSample bridge = deck_.analyse(crossings.properties);
  bridge.sample = crossings.sample;
  FullPeaks found;
  found.peaks = CrossingSolver(*study_, solvers_, study_->analysis.method, false,
                               crossings.is_profiled ? &found.profiles : nullptr)
                    .solve(bridge, crossings);
  return found;
}

std::vector<BridgeSample> Simulator::draw(const Task& task, TaskResult& result) {
  const std::size_t given = task.given.size() / task.samples;
  std::vector<BridgeSample> samples;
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
        properties[Property::first_frequency].value_or(samples.back().first_frequency() / two_pi);
  }
  return samples;
}

void Simulator::sweep(const Task& task, std::span<const BridgeSample> samples,
                      CrossingSolver& solver) {
  solver.sweep(task, samples, peaks_);
  for (const auto* values : {&peaks_.displacements, &peaks_.accelerations}) {
    for (std::size_t at = 0; at < values->size(); ++at) {
      if (!((*values)[at] < Histogram::ceiling))
        refuse_wild(*study_, task.first_sample + static_cast<std::int64_t>(at) % task.samples,
                    (*values)[at]);
    }
  }
}

void Simulator::for_each_sample(const Task& task, std::span<const BridgeSample> samples,
                                CrossingSolver& solver, bool of_trials,
                                const CurveTaker& take) const {
  const std::vector<double>& speeds_kmh = study_->speeds_kmh;
  std::vector<std::vector<SpeedCurve>> curves(task.trains);  // by train, and then by sample
  std::vector<const SpeedCurve*> of_one(task.trains);
  for (std::size_t first = 0; first < samples.size();) {
    const auto group = samples.subspan(first, group_size(*study_, samples.subspan(first)));
    std::vector<float> trial_peaks(of_trials ? group.size() : 0);
    for (std::size_t cell = 0; std::vector<SpeedCurve> & of_train : curves) {
      of_train.resize(group.size());
      for (SpeedCurve& curve : of_train) curve.clear();
      for (const double speed_kmh : speeds_kmh) {
        for (std::size_t i = 0; i < group.size(); ++i) {
          of_train[i].push_back(curve_point(peaks_, peaks_.index(cell, first + i), speed_kmh));
          if (of_trials) trial_peaks[i] = std::max(trial_peaks[i], of_train[i].back().acceleration);
        }
        ++cell;
      }
    }
    for (int own = 0; study_->analysis.refine_speeds && own < task.trains; ++own)
      refine(*study_, solver, group, task.first_train + own, curves[own], trial_peaks);
    for (std::size_t i = 0; i < group.size(); ++i) {
      std::ranges::transform(curves, of_one.begin(), [i](const auto& all) { return &all[i]; });
      take(first++, of_one);
    }
  }
}

// At the study's speeds, and at the resonance peaks between them.
void Simulator::examine(CheckSearch& search, int train, const SpeedCurve& curve,
                        Examination& examination) {
  const BridgeSample& bridge = search.evaluator().bridge();
  const std::vector<CurvePoint> resonance_peaks = resonances_of(curve);
  const std::vector<Effect> effects = effects_to_read(*study_, bridge);
  Profiles* const profiles = study_->gives_ranges(bridge.sample) ? &examination.profiles : nullptr;
  std::map<double, std::vector<Extreme>> found;  // by speed
  std::vector<double> left_kmh;
  for (const CurvePoint& point : curve) {
    const bool is_wanted = !point.is_refined || std::ranges::count(resonance_peaks, point.speed_kmh,
                                                                   &CurvePoint::speed_kmh) > 0;
    if (!is_wanted || point.failed()) continue;
    if (point.is_examined()) {
      found[point.speed_kmh] = *point.details->effects;
    } else {
      left_kmh.push_back(point.speed_kmh);
    }
  }
  if (!left_kmh.empty()) {
    for (std::vector<Extreme>& extremes :
         bounds_.recovery(bridge, train).examine(bridge, train, left_kmh, effects, profiles))
      found[extremes.front().crossing.speed_kmh] = std::move(extremes);
  }
  for (const auto& [speed_kmh, extremes] : found) {
    search.remember(extremes);
    add_examined(search.evaluator(), bounds_, extremes, examination);
  }
}

}  // namespace viaduct::bridge
