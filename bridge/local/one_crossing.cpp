// One sample of a solved case, and one crossing of it.
#include "bridge/local/one_crossing.hpp"

#include "base/error.hpp"
#include "base/names.hpp"
#include "bridge/input/sampling.hpp"
#include "bridge/solvers/replay.hpp"

namespace viaduct::bridge {
namespace {

int train_number(const Study& study, const std::string& name) {
  std::vector<std::string_view> names;
  names.reserve(study.trains.size());
  for (const Train& train : study.trains) names.emplace_back(train.name);
  const auto exact = std::ranges::find(names, name);
  if (exact != names.end()) return static_cast<int>(exact - names.begin());
  if (const auto found = find_name(name, names)) return static_cast<int>(*found);
  throw InputError("the train {} is not among the case's; {}", quote(name),
                   suggestion(name, names));
}

BridgeSample sample_in(const Study& study, const BridgeCase& input, std::int64_t sample) {
  const std::int64_t samples = std::max(study.samples, study.reliability_options.max_samples);
  if (sample >= samples)
    throw InputError("there is no sample {}; the case has {}, and counts them from 0", sample,
                     samples);
  return ModalModelCache(study, input.mean_bridge.model, ChannelChoice::all)
      .analyse(properties_of_sample(input, sample));
}

}  // namespace

BridgeSample sample_of(const BridgeCase& input, std::int64_t sample) {
  return sample == mean_sample ? input.mean_bridge : sample_in(input.study, input, sample);
}

OneCrossing::OneCrossing(const BridgeCase& input, const CrossingChoice& choice)
    : study(input.study) {
  const Crossing crossing{choice.sample, train_number(study, choice.train), choice.speed_kmh};
  if (!study.capabilities().gives_history)
    throw InputError("{}: a routine of your own gives peaks, and no history", study.origins.solver);
  // The direct method's step comes from the highest speed.
  const double highest = study.capabilities().examines_every_crossing ? study.speeds_kmh.back() : 0;
  study.speeds_kmh = {crossing.speed_kmh, std::max(crossing.speed_kmh, highest)};
  study.origins.speeds = "the crossing's speed";
  bridge = sample_in(study, input, crossing.sample);
  bridge.sample = crossing.sample;
  if (choice.x_m > bridge.structure->length()) {
    throw InputError("x is {:g} m, but the deck ends at {:g}", *choice.x_m,
                     bridge.structure->length());
  }
  history = history_of(study, bridge, crossing, choice.x_m);
}

void OneCrossing::require_whole() const {
  const Crossing& crossing = history.crossing;
  const double seconds =
      history.time_step * static_cast<double>(history.signals.front().values.size());
  if (study.capabilities().examines_every_crossing &&
      seconds <
          bridge.crossing_seconds(study.trains[crossing.train], bridge.speed(crossing.speed_kmh))) {
    throw std::runtime_error(
        fmt::format("the crossing did not converge, so its history ends at {:.4g} s", seconds));
  }
}

}  // namespace viaduct::bridge
