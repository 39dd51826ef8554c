// What the ranges of the effects along the mean deck show.
#include "bridge/checks/along_deck.hpp"

#include <algorithm>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

/// A support has a location on each side, and its left one mirrors the other support's right one.
std::size_t mirrored_location(const std::vector<Location>& locations, std::size_t one,
                              Mirror mirror, double length) {
  const auto [x, offset] = locations[one];
  const Location place{mirror.of_ends ? length - x : x, mirror.of_sides ? -offset : offset};
  const std::size_t image = nearest_to(locations, place);
  const auto has_twin = [&](std::size_t i) {
    return i + 1 < locations.size() && locations[i + 1] == locations[i];
  };
  return has_twin(image) && has_twin(one) == mirror.of_ends ? image + 1 : image;
}

void add_excesses(const Study& study, const BridgeSample& mean, const OutputChannels& channels,
                  std::span<const Range> ranges, float Range::*sign,
                  std::vector<Lm71Excess>& found) {
  constexpr double min_share = 0.01;  // of LM71's largest: the accuracy of an effect
  bool goes_on = false;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const double x = channels.locations[i].x;
    const CodeFactors code = factors_at(study, mean, x);
    const double lm71 = study.limits.lm71_factor * code.lm71 * to_si(mean, channels.effect);
    const Lm71Excess here{channels.effect,
                          x,
                          x,
                          x,
                          code.track_defects * ranges[i].*sign,
                          lm71 * channels.lm71.ranges[i].on_one_track.*sign};
    const auto excess = [](const Lm71Excess& one) {
      return std::abs(one.trains) - std::abs(one.lm71);
    };
    if (excess(here) <= min_share * lm71 * channels.lm71.on_one_track) {
      goes_on = false;
    } else if (goes_on && x >= found.back().to) {
      Lm71Excess& last = found.back();
      if (excess(here) > excess(last))
        last = {here.effect, last.from, x, x, here.trains, here.lm71};
      last.to = x;
    } else {
      found.push_back(here);
      goes_on = channels.effect != Effect::reaction;
    }
  }
}

}  // namespace

void add_mirror_image(const Study& study, const ModalModel& mean, Profiles& profiles) {
  for (const Mirror mirror : mean.symmetries) {
    if (!study.allows(mirror)) continue;
    for (auto& [effect, ranges] : profiles) {
      const EffectDefinition& definition = definition_of(effect);
      const bool is_odd =
          (mirror.of_ends && definition.is_odd) != (mirror.of_sides && definition.is_odd_across);
      const std::vector<Range> one_way = ranges;
      for (std::size_t i = 0; i < ranges.size(); ++i) {
        const Range image = one_way[mirrored_location(
            mean.channels_of(effect)->locations, i, mirror, study.layout.ends_and_supports.back())];
        ranges[i].widen(is_odd ? Range{-image.high, -image.low} : image);
      }
    }
  }
}

std::vector<Lm71Excess> beyond_lm71(const Study& study, const BridgeSample& mean,
                                    const Profiles& profiles) {
  std::vector<Lm71Excess> found;
  for (const auto& [effect, ranges] : profiles) {
    if (!study.sets_against_lm71(effect)) continue;
    for (const auto sign : {&Range::high, &Range::low})
      add_excesses(study, mean, *mean.model->channels_of(effect), ranges, sign, found);
  }
  return found;
}

}  // namespace viaduct::bridge
