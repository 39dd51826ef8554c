// Each bearing takes the secant stiffness at its own largest force. That is exact on a simple span.
// On others a bearing sheds load to its neighbours, so they are tried again, and none gets stiffer.
#include "bridge/checks/yielding.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/decks/deck_kind.hpp"

namespace viaduct::bridge {
namespace {

/// On a whole support. Under a deck that twists, it is twice that on the more loaded bearing.
double largest_force(const BridgeSample& bridge, const Support& support) {
  constexpr double at_the_support = 0.01;
  double largest = 0;
  for (const Effect effect : {Effect::reaction, Effect::uplift}) {
    const OutputChannels& forces = *bridge.model->channels_of(effect);
    const double bearings = effect == Effect::uplift && bridge.structure->twists() ? 2 : 1;
    for (std::size_t i = 0; i < forces.locations.size(); ++i) {
      if (std::abs(forces.locations[i].x - support.x) > at_the_support) continue;
      for (const Range own : {forces.lm71.ranges[i].with_sw0, forces.lm71.ranges[i].sw2})
        largest =
            std::max(largest, bearings * to_si(bridge, effect) * std::max(own.high, -own.low));
    }
  }
  return largest;
}

/// Over the first stiffness. A bearing with no second stiffness keeps a little, so that the deck
/// stands.
double secant_ratio(double force, double yield_force, double stiffness_ratio) {
  constexpr double least = 1e-6;
  if (force <= yield_force) return 1;
  return force / (yield_force + (force - yield_force) / std::max(stiffness_ratio, least));
}

}  // namespace

std::optional<BridgeSample> yielded_under_lm71(const Study& study, const BridgeSample& bridge,
                                               double factor) {
  constexpr int max_rounds = 5;
  constexpr double settled = 0.999;
  std::optional<BridgeSample> yielded;
  for (int round = 0; bridge.yielded && round < max_rounds; ++round) {
    const BridgeSample& latest = yielded ? *yielded : bridge;
    Structure deck = *latest.structure;
    for (const BearingOrDamper& part : study.attachments) {
      if (part.kind != BearingOrDamper::Kind::bilinear) continue;
      const auto given = [&](Property own) { return *(*bridge.properties)[{own, part.part}]; };
      Support& support = deck.supports[part.support - 1];
      const double secant =
          bridge.structure->supports[part.support - 1].vertical *
          secant_ratio(factor * largest_force(latest, support), given(Property::yield_force),
                       given(Property::stiffness_ratio));
      if (secant < settled * support.vertical) support.vertical = secant;
    }
    if (deck == *latest.structure) break;
    yielded = bridge;
    yielded->structure = std::make_shared<const Structure>(std::move(deck));
    Readout readout = readout_of(study, *yielded->structure, ChannelChoice::all);
    readout.full = false;
    readout.attachments.clear();
    const int modes = bridge.model->choice().lowest;
    yielded->model =
        std::make_shared<const ModalModel>(kind_of(study.layout)
                                               .solver(study, *yielded->structure, nullptr)
                                               ->model(modes, modes, readout));
  }
  return yielded;
}

}  // namespace viaduct::bridge
