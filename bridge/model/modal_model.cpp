// The modal model.
#include "bridge/model/modal_model.hpp"

#include <algorithm>

namespace viaduct::bridge {

std::vector<double> Track::passing(double x, std::span<const double> beyond) const {
  std::vector<double> places;
  for (const double distance : beyond) {
    for (const double shift : rail_shifts) {
      places.push_back(std::clamp(x + distance + shift, shapes.start(), shapes.end()));
    }
  }
  return places;
}

std::vector<double> Track::corners() const {
  const auto [least, most] = std::ranges::minmax(rail_shifts);
  std::vector<double> x;
  for (const double shift : rail_shifts) {
    x.insert(x.end(), {shapes.start() + (shift - least), shapes.end() + (shift - most)});
    for (const double joint : joints) x.push_back(joint + shift);
  }
  return x;
}

std::vector<Effect> ModalModel::all_effects() const {
  std::vector all{Effect::displacement, Effect::acceleration};
  for (const OutputChannels& channels : effects) {
    if (!definition_of(channels.effect).is_static) all.push_back(channels.effect);
  }
  return all;
}

const OutputChannels* ModalModel::channels_of(Effect effect) const {
  if (effect == Effect::displacement || effect == Effect::acceleration) return &points;
  const auto found = std::ranges::find(effects, effect, &OutputChannels::effect);
  return found == effects.end() ? nullptr : &*found;
}

std::vector<double> ModalModel::amplitudes() const {
  std::vector<double> largest(modes());
  for (const Track& track : tracks) {
    std::ranges::transform(largest, track.shapes.amplitudes(), largest.begin(), std::ranges::max);
  }
  return largest;
}

}  // namespace viaduct::bridge
