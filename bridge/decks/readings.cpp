// What every kind of deck needs once its shapes along the tracks are known.
#include "bridge/decks/readings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bridge/decks/eigenmodes.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/decks/points.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

// A sine's peak then lies within 0.5 % of a point's value, and the first mode's within 0.1 %.
constexpr double points_per_half_wave = 16;
constexpr double points_per_span = 48;
constexpr double beside_a_joint = 1e-4;
// A shape under this share of the largest does not move the track.
constexpr double negligible = 1e-3;

/// The ends of the equal pieces, an even number of them, that each span or overhang is cut into.
template <class Spacing>
std::vector<double> cut_spans(const Structure& structure, const Spacing& spacing_at) {
  std::vector<double> x{0};
  for (const double end : structure.ends_and_supports()) {
    const double start = x.back();
    const int count = end > start ? 2 * pieces((end - start) / 2, spacing_at(start)) : 0;
    for (int i = 1; i <= count; ++i)
      x.push_back(std::lerp(start, end, static_cast<double>(i) / count));
  }
  return x;
}

bool jumps(const Track& track, double min_jump) {
  constexpr double position_tolerance = 1e-6;
  for (const double x : track.corners()) {
    for (std::size_t mode = 0; mode < track.shapes.count(); ++mode) {
      const double jump = track.shapes.value(mode, x + position_tolerance) -
                          track.shapes.value(mode, x - position_tolerance);
      if (std::abs(jump) > min_jump) return true;
    }
  }
  return false;
}

// With 24 steps a period, even a peak that the highest mode makes alone is within 1 %. A force that
// jumps rings that mode harder. On a plain simple span its share falls as one over its number, and
// what is missed of that share as the square of the step. Beside a support it falls less, which
// sets the floor.
Resolution resolution_of(const Structure& structure, const ModalModel& model, double half_wave) {
  constexpr double usual = 24;
  if (std::ranges::any_of(model.tracks, &Track::ends_move))
    return {half_wave, 2 * usual, 2 * usual};
  const auto modes = static_cast<double>(model.modes());
  const bool as_squares = model.frequencies.back() > 0.99 * modes * modes * model.frequencies[0];
  const bool fades = structure.spans() == 1 && as_squares;
  return {half_wave, usual, fades ? std::clamp(usual * std::sqrt(2 / modes), 14.0, usual) : usual};
}

/// Each channel's value in each mode, times `factor` over that mode's stiffness.
std::vector<double> static_shares(const ModalModel& model, const OutputChannels& channels,
                                  double factor) {
  std::vector<double> shares = channels.modal;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] *= factor / std::pow(model.frequencies[i % model.modes()], 2);
  }
  return shares;
}

}  // namespace

double measured_half_wave(const Curves& shapes, std::size_t mode) {
  double sizes = 0;
  double slopes = 0;
  for (std::size_t piece = 0; piece < shapes.pieces(); ++piece) {
    const double h = shapes.breaks()[piece + 1] - shapes.breaks()[piece];
    const Curves::Cubic c = shapes.cubic(piece, mode);
    for (const double s : {0.2113, 0.7887}) {
      sizes += h * std::pow(evaluate(c, s), 2);
      slopes += std::pow(slope_of(c, s), 2) / h;
    }
  }
  return std::numbers::pi * std::sqrt(sizes / slopes);
}

void add_resolution(const Structure& structure, std::optional<double> half_wave,
                    ModalModel& model) {
  const std::vector<double> amplitudes = model.amplitudes();
  const double least = negligible * std::ranges::max(amplitudes);
  model.extra_damping.resize(model.modes());
  model.fundamental = fundamental_mode(model.frequencies, amplitudes);
  for (const double amplitude : amplitudes) model.mobility += amplitude * amplitude;
  double measured = structure.longest_span();
  for (Track& track : model.tracks) {
    track.ends_move = jumps(track, least);
    for (std::size_t mode = 0; const double size : track.shapes.amplitudes()) {
      if (size > least) measured = std::min(measured, measured_half_wave(track.shapes, mode));
      ++mode;
    }
  }
  model.resolution = resolution_of(structure, model, half_wave.value_or(measured));
}

void add_effect(const Structure& structure, OutputChannels channels,
                std::vector<InfluenceLines> influences, const Readout& readout, ModalModel& model) {
  channels.lm71 = under_load_models(model, channels, influences,
                                    {structure.is_continuous(), readout.sw2_factor},
                                    readout.effects == ChannelChoice::all);
  if (definition_of(channels.effect).is_static) return model.effects.push_back(std::move(channels));
  const std::vector<double> shares = static_shares(model, channels, -1);
  channels.inertia_gains = gains_over_peak(model.whole_deck ? *model.whole_deck : model, shares);
  for (auto track = model.tracks.begin(); InfluenceLines & influence : influences) {
    std::ranges::copy(lobes_of(influence.central), std::back_inserter(channels.lobes));
    add_combinations(influence.central, track++->shapes, shares);
    channels.corrections.push_back(std::move(influence.central));
  }
  model.effects.push_back(std::move(channels));
}

Curves modal_influence(const ModalModel& model, const OutputChannels& channels,
                       const Track& track) {
  Curves influence(channels.locations.size(), track.shapes.breaks());
  add_combinations(influence, track.shapes, static_shares(model, channels, 1));
  return influence;
}

std::vector<double> peak_stations(const Structure& structure, const ModalModel& model) {
  const double spacing = std::min(structure.longest_span() / points_per_span,
                                  model.resolution.half_wave / points_per_half_wave);
  std::vector<double> places = cut_spans(structure, [=](double /*x*/) { return spacing; });
  for (const Track& track : model.tracks) {
    for (const double joint : track.joints) {
      for (const double x : {joint - beside_a_joint, joint + beside_a_joint})
        places.push_back(std::clamp(x, 0.0, structure.length()));
    }
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

std::vector<double> stations(const Structure& structure, int per_span, int in_all) {
  const auto count =
      std::clamp<double>(in_all / static_cast<double>(structure.spans()), 2, per_span);
  return cut_spans(structure, [&](double x) { return structure.span_at(x) / count; });
}

}  // namespace viaduct::bridge
