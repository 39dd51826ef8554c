// How near each bridge comes to failing the checks that make up the study's limit state.
#include "simulation/responses.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/assessment.hpp"

namespace viaduct {
namespace {

constexpr double unconverged_utilisation = 2;

/// Of a check that was held to the study's limits, by a bridge's own at a speed.
double own_utilisation(const Check& check, const Study& study, const Dynamics& bridge,
                       double speed_kmh) {
  if (is_of_twist(check.rule)) return check.value / twist_allowed(bridge.limits, bridge, speed_kmh);
  const bool is_of_span = name_of(check.rule).limit == Property::span_over_deflection;
  return check.utilisation() *
         (is_of_span ? bridge.limits.span_over_deflection / study.limits.span_over_deflection : 1);
}

/// The highest of each bridge at each speed. A crest counts at the next speed up.
class Utilisations {
 public:
  Utilisations(const Study& study, const Task& task, std::span<const Dynamics> samples,
               const Peaks& peaks, std::span<const Resonance> crests,
               std::span<const double> powers)
      : study_(&study),
        task_(&task),
        samples_(samples),
        peaks_(&peaks),
        crests_(crests),
        speeds_(study.speeds_kmh.size()),
        highest_(speeds_ * samples.size()) {
    powers_.fill(1);
    for (std::size_t i = 0; i < powers.size(); ++i)
      powers_.at(static_cast<std::size_t>(study.limit_state[i])) = powers[i];
  }

  void add_accelerations(Rule rule, int train) {
    std::vector<double> limits;
    for (const Dynamics& bridge : samples_) {
      limits.push_back(bridge.limits.acceleration /
                       (rule == Rule::track_defects ? defect_factor(*study_, bridge, train) : 1));
    }
    for (std::size_t speed = 0; speed < speeds_; ++speed) {
      const float* peaks = &peaks_->accelerations[index(train, speed, 0)];
      for (std::size_t i = 0; i < samples_.size(); ++i)
        raise(speed, i, weighed(rule, peaks[i] / limits[i]));
    }
    for (const Resonance& crest : crests_) {
      const std::size_t i = crest.crossing.sample - task_->first_sample;
      if (crest.crossing.train == train)
        raise(speed_from(crest.crossing), i, weighed(rule, crest.acceleration / limits[i]));
    }
  }

  void add_details(int train) {
    const bool of_comfort = study_->limit_state_has(Rule::comfort);
    const bool of_wheels = study_->limit_state_has(Rule::wheel_unloading);
    for (std::size_t speed = 0; speed < speeds_; ++speed) {
      for (std::size_t i = 0; i < samples_.size(); ++i) {
        const Details& own = peaks_->details[index(train, speed, i)];
        const Limits& limits = samples_[i].limits;
        if (own.failed_at) raise(speed, i, unconverged_utilisation);
        if (of_comfort)
          raise(speed, i, weighed(Rule::comfort, own.vehicle_acceleration / limits.comfort));
        if (of_wheels)
          raise(speed, i,
                weighed(Rule::wheel_unloading, own.wheel_unloading / limits.wheel_unloading));
      }
    }
  }

  void add_other_checks(int train) {
    std::optional<Examiner> examiner;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      if (study_->limit_state_needs_examining() &&
          (!examiner || examiner->model() != samples_[i].model))
        examiner.emplace(*study_, samples_[i].model, study_->trains[train]);
      for (std::size_t speed = 0; speed < speeds_; ++speed) {
        add_checks(i, {samples_[i].sample, train, study_->speeds_kmh[speed]},
                   peaks_->displacements[index(train, speed, i)], examiner);
      }
      const auto own =
          std::ranges::equal_range(crests_, task_->first_sample + static_cast<std::int64_t>(i), {},
                                   [](const Resonance& crest) { return crest.crossing.sample; });
      for (const auto& [crossing, displacement, acceleration] : own) {
        if (crossing.train == train)
          add_checks(i, {samples_[i].sample, train, crossing.speed_kmh}, displacement, examiner);
      }
    }
  }

  [[nodiscard]] std::vector<Response> responses() const {
    const auto none = static_cast<int>(speeds_);
    std::vector<Response> all(samples_.size(), {0, none, 0});
    for (auto own = highest_.begin(); own != highest_.end();) {
      const auto speed = static_cast<int>((own - highest_.begin()) / std::ssize(all));
      for (Response& response : all) {
        const double utilisation = *own++;
        if (utilisation > 1) response.onset = std::min(response.onset, speed);
        response.utilisation = std::max(response.utilisation, static_cast<float>(utilisation));
        if (response.onset == none) response.margin = response.utilisation;
      }
    }
    return all;
  }

 private:
  [[nodiscard]] std::size_t index(int train, std::size_t speed, std::size_t sample) const {
    return peaks_->index((train - task_->first_train) * speeds_ + speed, sample);
  }
  [[nodiscard]] std::size_t speed_from(const Crossing& crossing) const {
    const std::vector<double>& all = study_->speeds_kmh;
    return std::lower_bound(all.begin(), all.end() - 1, crossing.speed_kmh) - all.begin();
  }

  [[nodiscard]] double weighed(Rule rule, double utilisation) const {
    constexpr double ceiling = 1e9;
    const double power = powers_[static_cast<std::size_t>(rule)];
    if (power == 1) return utilisation;
    return power == 0 ? 0 : std::min(std::pow(utilisation, power), ceiling);
  }

  void raise(std::size_t speed, std::size_t sample, double utilisation) {
    double& own = highest_[speed * samples_.size() + sample];
    own = std::max(own, utilisation);
  }

  void add_checks(std::size_t i, const Crossing& crossing, float displacement,
                  std::optional<Examiner>& examiner) {
    const Dynamics& bridge = samples_[i];
    const std::size_t speed = speed_from(crossing);
    Examination found;
    if (examiner) {
      assess(*study_, bridge, *examiner, crossing, {&crossing.speed_kmh, 1}, found);
    } else {
      const std::size_t at = index(crossing.train, speed, i);
      const Spot spot = study_->analysis.method == Method::direct
                            ? bridge.model->points.spots[peaks_->details[at].displacement_point]
                            : Spot::unknown();
      found = assess_displacement(*study_, bridge,
                                  {Effect::displacement, displacement, spot, crossing});
    }
    for (const Rule rule : study_->limit_state) {
      const auto check = found.checks.find(rule);
      // A faster line allows less twist, also under its slower trains.
      const std::size_t end = rule == Rule::twist ? speeds_ : speed + 1;
      for (std::size_t at = speed; check && at < end; ++at) {
        raise(at, i,
              weighed(rule, own_utilisation(*check, *study_, bridge, study_->speeds_kmh[at])));
      }
    }
  }

  const Study* study_;
  const Task* task_;
  std::span<const Dynamics> samples_;
  const Peaks* peaks_;
  std::span<const Resonance> crests_;
  std::size_t speeds_;
  std::vector<double> highest_;
  std::array<double, rule_names.size()> powers_{};
};

}  // namespace

std::vector<Response> responses_of(const Study& study, const Task& task,
                                   std::span<const Dynamics> samples, const Peaks& peaks,
                                   std::span<const Resonance> crests,
                                   std::span<const double> powers) {
  Utilisations utilisations(study, task, samples, peaks, crests, powers);
  for (int train = task.first_train; train < task.first_train + task.trains; ++train) {
    for (const Rule rule : {Rule::acceleration, Rule::track_defects}) {
      if (study.limit_state_has(rule)) utilisations.add_accelerations(rule, train);
    }
    if (study.limit_state_needs_effects()) utilisations.add_other_checks(train);
    if (!peaks.details.empty()) utilisations.add_details(train);
  }
  return utilisations.responses();
}

}  // namespace viaduct
