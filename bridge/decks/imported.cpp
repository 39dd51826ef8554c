// The modal models of decks that another program has meshed.
#include "bridge/decks/imported.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "bridge/decks/full_model.hpp"
#include "bridge/decks/mesh_limits.hpp"
#include "bridge/decks/points.hpp"
#include "bridge/decks/reduction.hpp"
#include "bridge/decks/spatial_deck.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {
namespace {

// Where the tracks lie is not known. So each one's offset is its number, and its sleepers end this
// far to either side.
constexpr double half_sleeper = 0.25;

double offset_of(std::size_t track) { return static_cast<double>(track); }

std::size_t track_at(double offset) { return std::lround(offset); }

/// Of every line whose shapes are known.
std::vector<double> known_offsets(std::span<const Track> tracks) {
  std::vector<double> offsets;
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    for (const double side : {-half_sleeper, 0.0, half_sleeper}) {
      if (side == 0 || !tracks[track].sleeper_ends.empty())
        offsets.push_back(offset_of(track) + side);
    }
  }
  return offsets;
}

const Curves& shapes_at(std::span<const Track> tracks, double offset) {
  const Track& track = tracks[track_at(offset)];
  const double side = offset - offset_of(track_at(offset));
  return side == 0 ? track.shapes : track.sleeper_ends[side < 0 ? 0 : 1];
}

/// The places of the modes that are chosen.
std::vector<std::size_t> kept_modes(std::size_t lowest, std::span<const int> left_out = {}) {
  std::vector<std::size_t> kept;
  for (std::size_t mode = 0; mode < lowest; ++mode) {
    if (std::ranges::count(left_out, mode) == 0) kept.push_back(mode);
  }
  return kept;
}

/// With no more than its frequencies and its tracks.
ModalModel bare_model(const ImportedDeck& deck, std::span<const std::size_t> kept) {
  ModalModel model;
  for (const std::size_t mode : kept) model.frequencies.push_back(deck.modes.frequencies[mode]);
  for (const Track& whole : deck.tracks) {
    Track& track = model.tracks.emplace_back();
    track.shapes = some_curves(whole.shapes, kept);
    track.joints = whole.joints;
    for (const Curves& end : whole.sleeper_ends)
      track.sleeper_ends.push_back(some_curves(end, kept));
  }
  return model;
}

/// `read(shapes, mode, x)` at each location.
template <class Read>
OutputChannels channels_at(Effect effect, const ModalModel& model, std::vector<Location> locations,
                           const Read& read) {
  OutputChannels channels;
  channels.effect = effect;
  channels.locations = std::move(locations);
  for (const auto [x, offset] : channels.locations) {
    for (std::size_t mode = 0; mode < model.modes(); ++mode)
      channels.modal.push_back(read(model.tracks[track_at(offset)].shapes, mode, x));
  }
  return channels;
}

std::vector<Location> on_each_track(std::size_t tracks, std::span<const double> places) {
  std::vector<Location> locations;
  for (std::size_t track = 0; track < tracks; ++track) {
    for (const double x : places) locations.push_back({x, offset_of(track)});
  }
  return locations;
}

OutputChannels sags(const Structure& structure, const ModalModel& model,
                    const std::vector<Location>& locations) {
  return channels_at(Effect::sag, model, locations, [&](const Curves& shapes, auto mode, double x) {
    return shapes.value(mode, x) / structure.span_at(x);
  });
}

std::vector<Curves> modal_influences(const ModalModel& model, const OutputChannels& channels) {
  std::vector<Curves> influences;
  influences.reserve(model.tracks.size());
  for (const Track& track : model.tracks)
    influences.push_back(modal_influence(model, channels, track));
  return influences;
}

void add_imported_effect(const Structure& structure, OutputChannels channels,
                         std::span<const Curves> lines, Readout readout, ModalModel& model) {
  readout.effects = ChannelChoice::all;
  std::vector<InfluenceLines> influences;
  for (const Curves& own : lines) influences.push_back({own, {}});
  add_effect(structure, std::move(channels), std::move(influences), readout, model);
}

void add_rotations(const Structure& structure, const Readout& readout, ModalModel& model) {
  const double length = structure.length();
  const auto slope = [=](const Curves& shapes, std::size_t mode, double x) {
    const double step = 1e-4 * length;
    x = std::clamp(x, shapes.start(), shapes.end() - 1.001 * step);
    return (shapes.value(mode, x + step) - shapes.value(mode, x)) / step;
  };
  const OutputChannels rotations = channels_at(
      Effect::rotation, model, on_each_track(model.tracks.size(), std::array{0.0, length}), slope);
  add_imported_effect(structure, rotations, modal_influences(model, rotations), readout, model);
}

void add_outlines(const Structure& structure, ModalModel& model) {
  constexpr float drawn_track_spacing = 4;
  for (float y = 0; const Track& track : model.tracks) {
    Outline& outline = model.outlines.emplace_back();
    for (const double x : stations(structure, 200, 800)) {
      outline.points.push_back({static_cast<float>(x), y, 0});
      for (std::size_t mode = 0; mode < std::min(model.modes(), max_outlined_modes); ++mode) {
        outline.moves.push_back({0, static_cast<float>(track.shapes.value(mode, x))});
      }
    }
    y += drawn_track_spacing;
  }
}

/// A row for each of the track's points, with its value in each of the vectors.
std::vector<double> values_along(const TrackNodes& track, std::span<const double> vectors,
                                 std::size_t order) {
  std::vector<double> values;
  for (const int unknown : track.unknowns) {
    for (std::size_t first = 0; first < vectors.size(); first += order)
      values.push_back(unknown < 0 ? 0 : vectors[first + unknown]);
  }
  return values;
}

/// Read at nodes, where a unit load gives the influence line.
void add_true_sags(const Structure& structure, SparseSystem& system,
                   std::span<const TrackNodes> tracks, std::span<const Knots> knots,
                   ImportedDeck& deck) {
  const std::size_t order = deck.unknowns;
  std::vector<double> loads;
  for (const TrackNodes& track : tracks) {
    for (const double x : stations(structure, 40, std::min<int>(1000, 20'000'000 / order))) {
      const auto node =
          std::ranges::min_element(track.x, {}, [x](double at) { return std::abs(at - x); });
      const Location location{*node, offset_of(&track - tracks.data())};
      if (!deck.sag_locations.empty() && deck.sag_locations.back() == location) continue;
      deck.sag_locations.push_back(location);
      loads.resize(loads.size() + order);
      const int unknown = track.unknowns[node - track.x.begin()];
      if (unknown >= 0) loads[loads.size() - order + unknown] = 1 / structure.span_at(*node);
    }
  }
  system.deflect(loads);
  for (std::size_t i = 0; i < tracks.size(); ++i)
    deck.sag_influences.push_back(along(tracks[i], knots[i], loads, order));
}

/// Its unknowns are its modes.
FullModel of_modes(const ModalModel& model) {
  FullModel full;
  const int count = full.stiffness.order = full.mass.order = static_cast<int>(model.modes());
  full.shapes.resize(model.modes() * model.modes());
  for (int mode = 0; mode < count; ++mode) {
    full.stiffness.add(mode, mode, std::pow(model.frequencies[mode], 2));
    full.mass.add(mode, mode, 1);
    full.shapes[mode * (model.modes() + 1)] = 1;
  }
  for (const Track& track : model.tracks) full.tracks.push_back({line_of(track.shapes)});
  for (std::size_t i = 0; const double value : model.points.modal) {
    if (value != 0) full.points.add(static_cast<int>(i % model.modes()), value);
    if (++i % model.modes() == 0) full.points.end_sum();
  }
  return full;
}

}  // namespace

Knots knots_of(const TrackNodes& track, const Eigenmodes& modes) {
  return find_knots(track.x, values_along(track, modes.vectors, modes.vector(0).size()));
}

Curves along(const TrackNodes& track, const Knots& knots, std::span<const double> vectors,
             std::size_t order) {
  return interpolate(knots, values_along(track, vectors, order));
}

ImportedDeck listed_deck(std::vector<double> frequencies, std::vector<Track> tracks) {
  ImportedDeck deck;
  deck.modes.frequencies = std::move(frequencies);
  deck.tracks = std::move(tracks);
  deck.modes.amplitudes = bare_model(deck, kept_modes(deck.modes.frequencies.size())).amplitudes();
  deck.modes.fundamental = fundamental_mode(deck.modes.frequencies, deck.modes.amplitudes);
  return deck;
}

ImportedDeck deck_of_modes(const Structure& structure, std::vector<double> frequencies,
                           std::vector<Track> tracks) {
  ImportedDeck deck = listed_deck(std::move(frequencies), std::move(tracks));
  const ModalModel all = bare_model(deck, kept_modes(deck.modes.frequencies.size()));
  deck.sag_locations = on_each_track(deck.tracks.size(), stations(structure, 200, 1000));
  deck.sag_influences = modal_influences(all, sags(structure, all, deck.sag_locations));
  return deck;
}

ImportedDeck deck_of_matrices(const Study& study, const Structure& structure, double min_scale,
                              SparseSystem& system, std::span<const TrackNodes> tracks,
                              std::optional<FullModel> full) {
  const std::size_t order = system.order();
  const std::optional<int> asked = study.analysis.modes;
  ImportedDeck deck;
  Eigenmodes modes;
  std::vector<Knots> knots(tracks.size());
  for (int count = asked.value_or(next_mode_count(0));; count = next_mode_count(count)) {
    modes = system.lowest(count);
    std::ranges::transform(tracks, knots.begin(),
                           [&](const TrackNodes& track) { return knots_of(track, modes); });
    orient(along(tracks[0], knots[0], modes.vectors, order), modes);
    std::vector<Track> shapes(tracks.size());
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      shapes[i].shapes = along(tracks[i], knots[i], modes.vectors, order);
      shapes[i].joints = knots[i].joints();
    }
    deck = listed_deck(modes.frequencies, std::move(shapes));
    if (std::ssize(modes.frequencies) < count) deck.modes.next_frequency = HUGE_VAL;
    if (asked || count > max_modes || modes_by_code(deck.modes, min_scale)) break;
  }
  if (asked && deck.modes.is_whole()) {
    throw InputError("{}: the matrices have only {} modes; ask for fewer, or check the masses",
                     study.origins.modes, modes.count());
  }
  deck.unknowns = order;
  if (full) {
    full->shapes = std::move(modes.vectors);
    for (std::size_t i = 0; i < tracks.size(); ++i)
      full->tracks.push_back({line_through(knots[i], tracks[i].unknowns)});
    deck.full = std::move(full);
  }
  add_true_sags(structure, system, tracks, knots, deck);
  return deck;
}

// Attachments lie under the first track, unless the deck is known in 3-D.
ModalModel imported_model(const Structure& structure, std::shared_ptr<ImportedDeck> deck,
                          std::size_t count, const Readout& readout) {
  const std::vector<std::size_t> kept = kept_modes(count, readout.left_out);
  ModalModel model = bare_model(*deck, kept);
  model.left_out = readout.left_out;
  model.extra_damping = deck->extra_damping;
  model.unknowns = deck->unknowns;
  if (!deck->modes.shares.empty()) model.girder_frequencies.resize(structure.girders().size());
  for (std::size_t girder = 0; girder < deck->modes.shares.size(); ++girder) {
    double& higher =
        model.girder_frequencies[girder % model.girder_frequencies.size()];  // of two side by side
    higher = std::max(higher, deck->modes.frequencies[fundamental_of_girder(deck->modes, girder)]);
  }
  add_resolution(structure, std::nullopt, model);
  if (deck->spatial) {
    add_spatial_channels(structure, *deck->spatial, kept, readout, model);
  } else {
    add_points(
        structure, readout, known_offsets(model.tracks),
        [&](double y) { return shapes_at(model.tracks, y); }, model);
    add_imported_effect(structure, sags(structure, model, deck->sag_locations),
                        deck->sag_influences, readout, model);
    add_rotations(structure, readout, model);
  }
  if (readout.full) {
    FullModel& full = model.full.emplace(deck->full ? *deck->full : of_modes(model));
    full.shapes.resize(model.modes() * full.mass.order);
    if (deck->full) add_full_points([&](double y) { return full.tracks[track_at(y)][0]; }, model);
    const auto attachment_line = [&](double y) {
      return deck->spatial ? line_of(some_curves(deck->spatial->lines.at(y), kept))
                           : full.tracks[0][0];
    };
    complete_full_model(readout, attachment_line, model);
  }
  add_outlines(structure, model);
  model.known_modes = deck->modes;
  model.imported = std::move(deck);
  return model;
}

// A point's flexibility is the sum of (shape / frequency)^2.
std::vector<double> inner_supports(std::span<const double> frequencies, const Curves& shapes) {
  constexpr double max_share = 0.2;
  constexpr double min_span = 1;
  const std::vector<double>& x = shapes.breaks();
  std::vector<double> flexibility;
  for (const double at : x) {
    double& sum = flexibility.emplace_back();
    for (std::size_t mode = 0; mode < frequencies.size(); ++mode)
      sum += std::pow(shapes.value(mode, at) / frequencies[mode], 2);
  }
  const double noise = 1e-3 * std::ranges::max(flexibility);
  std::vector<double> supports;
  double softest = 0;        // since the last support
  std::size_t stiffest = 0;  // since that
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::min(softest, flexibility[i]) > std::max(noise, flexibility[stiffest] / max_share) &&
        x[stiffest] > (supports.empty() ? x.front() : supports.back()) + min_span) {
      supports.push_back(x[stiffest]);
      softest = 0;
    }
    if (flexibility[i] > softest || flexibility[i] < flexibility[stiffest]) stiffest = i;
    softest = std::max(softest, flexibility[i]);
  }
  return supports;
}

}  // namespace viaduct::bridge
