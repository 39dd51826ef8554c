// The states of a bridge and of a line, from checkpoints of format 1.
#include "bridge/parallel/format_1_state.hpp"

#include <algorithm>

#include "bridge/checks/scope.hpp"
#include "bridge/study/verdict.hpp"

namespace viaduct::bridge {
namespace {

/// A value in the layout of format 1.
template <class T>
struct InFormat1 {
  T value;

  void serialize(auto& archive) { read_format_1(archive, *this); }
};

/// Format 1 held effects and checks by their numbers, which are still the same.
template <class Enum>
requires std::is_enum_v<Enum>
void read_format_1(auto& archive, InFormat1<Enum>& old) {
  int number = 0;
  archive(number);
  old.value = static_cast<Enum>(number);
}

template <class T>
T from_format_1(auto& archive) {
  InFormat1<T> old{};
  archive(old);
  return old.value;
}

void read_format_1(auto& archive, InFormat1<Check>& old) {
  Check& check = old.value;
  check.rule = from_format_1<Rule>(archive);
  archive(check.value, check.limit, check.crossing, check.location, check.open);
}

void read_format_1(auto& archive, InFormat1<Checks>& old) {
  std::vector<InFormat1<Check>> checks;
  archive(checks);
  for (const auto& [check] : checks) old.value.offer(check);
}

void read_format_1(auto& archive, InFormat1<Extreme>& old) {
  old.value.effect = from_format_1<Effect>(archive);
  archive(old.value.value, old.value.location, old.value.crossing);
}

void read_extremes(auto& archive, std::map<Effect, Extreme>& extremes) {
  std::map<int, InFormat1<Extreme>> numbered;
  archive(numbered);
  for (const auto& [number, old] : numbered) extremes[old.value.effect] = old.value;
}

void read_format_1(auto& archive, InFormat1<Appraisal>& old) {
  Appraisal& own = old.value;
  own.checks = from_format_1<Checks>(archive);
  read_extremes(archive, own.extremes);
  archive(own.passing_kmh, own.first_frequency_hz, own.exceeding, own.failed_crossings,
          own.warnings);
}

template <class T>
void read_four_peaks(auto& archive, ByQuantity<T>& values) {
  using enum Quantity;
  archive(values[displacement], values[acceleration], values[vehicle_acceleration],
          values[wheel_unloading]);
}

void read_format_1(auto& archive, InFormat1<EnvelopeCell>& old) {
  EnvelopeCell& cell = old.value;
  read_four_peaks(archive, cell);
  archive(cell[Quantity::plain_displacement], cell[Quantity::plain_acceleration], cell.over_limit,
          cell.failed, cell.lifting);
}

void read_format_1(auto& archive, InFormat1<StudyState>& old) {
  StudyResults& own = old.value.results;
  SampleResult& sample = own.unfinished;
  Position& position = old.value.position;
  archive(old.value.samples, position.mean_trains, position.sample, position.train);
  read_four_peaks(archive, own.governing);
  archive(own.worst_accelerations, own.exceeding, own.plainly_exceeding, own.first_failing_counts,
          own.first_failures, own.refined_crossings, own.resonances);
  read_extremes(archive, own.extremes);
  std::map<int, std::vector<Range>> profiles;
  archive(profiles);
  for (auto& [number, ranges] : profiles)
    own.profiles[static_cast<Effect>(number)] = std::move(ranges);
  own.checks = from_format_1<Checks>(archive);
  archive(own.passing_kmh, sample.first_frequency_hz);
  read_four_peaks(archive, sample);
  std::vector<InFormat1<EnvelopeCell>> cells;
  archive(sample[Quantity::plain_acceleration], sample.failed, sample.first_failing, cells);
  for (auto& [cell] : cells) old.value.envelope.push_back(std::move(cell));
}

/// Format 1 left the checks of a sweep's peaks, and their passing speed, to the end of the run.
void add_peak_checks(const Study& study, StudyState& state) {
  StudyResults& results = state.results;
  const auto offer = [&](Rule rule, const Governing& most, double limit) {
    if (most.worst.value < 0) return;
    results.checks.offer(
        {rule, most.worst.value, limit, crossing_of(study, most.sample, most.worst), {}});
  };
  offer(Rule::comfort, results.governing[Quantity::vehicle_acceleration], study.limits.comfort);
  offer(Rule::wheel_unloading, results.governing[Quantity::wheel_unloading],
        study.limits.wheel_unloading);
  for (std::size_t cell = 0; cell < state.envelope.size(); ++cell) {
    const std::size_t speed = cell % study.speeds_kmh.size();
    if (state.envelope[cell].over_limit > 0 && !study.analysis.refine_speeds)
      results.passing_kmh =
          std::min(results.passing_kmh, speed == 0 ? 0 : study.speeds_kmh[speed - 1]);
  }
}

}  // namespace

// The current rule may keep more modes, and so read the mean deck at other locations.
StudyState load_format_1(const BridgeCase& input, Checkpoints& checkpoints) {
  StudyState state = checkpoints.load<InFormat1<StudyState>>()->value;
  add_peak_checks(input.study, state);
  std::erase_if(state.results.profiles, [&](const auto& profile) {
    return profile.second.size() !=
           input.mean_bridge.model->channels_of(profile.first)->locations.size();
  });
  return state;
}

// Format 1 has no speed for each train, so each takes its bridge's.
RecordIndex load_format_1(const LineCase& input, Checkpoints& checkpoints, OutputFolder& folder) {
  const auto stored = checkpoints.load<std::map<std::uint64_t, InFormat1<Appraisal>>>();
  RecordIndex index;
  index.entries.resize(input.rows.size());
  for (const auto& [row, old] : *stored) {
    LineBridge bridge = line_bridge(input, row);
    const Study& study = bridge.variants.front().study;
    Appraisal appraisal = old.value;
    appraisal.samples_passing_kmh = appraisal.passing_kmh;
    add_scope(study, ModalModelCache(study).analyse(study.mean), appraisal.scope);
    decide(study, {}, appraisal);
    for (const Train& train : study.trains) {
      appraisal.trains.push_back({.train = train.name,
                                  .passing_kmh = appraisal.passing_kmh.value_or(0),
                                  .rule = appraisal.governing.rule,
                                  .studied_kmh = study.speeds_kmh.back()});
    }
    index.add(record_of(bridge, {{}, std::move(appraisal), {}, {}}), folder);
  }
  return index;
}

}  // namespace viaduct::bridge
