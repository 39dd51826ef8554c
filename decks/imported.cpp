// The modal models of decks that another program has meshed.
#include "decks/imported.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "decks/full_model.hpp"
#include "decks/reduction.hpp"

namespace viaduct {
namespace {

/// Where the tracks lie is not known, so each one's offset is its number.
double offset_of(std::size_t track) { return static_cast<double>(track); }

ModalModel surveyed(const Structure& structure, ImportedModes modes, const Readout& readout) {
  ModalModel model;
  model.frequencies = std::move(modes.frequencies);
  model.extra_damping = std::move(modes.extra_damping);
  for (Curves& shapes : modes.tracks) model.tracks.emplace_back().shapes = std::move(shapes);
  survey(structure, std::nullopt, model);
  for (std::size_t track = 0; track < model.tracks.size(); ++track) {
    add_points(structure, readout, model.tracks[track].shapes, offset_of(track), model);
  }
  return model;
}

/// `read(shapes, mode, x)` at each place that `places(track)` gives.
template <class Places, class Read>
Gauges gauges_of(Effect effect, const ModalModel& model, const Places& places, const Read& read) {
  Gauges gauges;
  gauges.effect = effect;
  for (std::size_t track = 0; track < model.tracks.size(); ++track) {
    for (const double x : places(track)) {
      gauges.spots.push_back({x, offset_of(track)});
      for (std::size_t mode = 0; mode < model.modes(); ++mode) {
        gauges.modal.push_back(read(model.tracks[track].shapes, mode, x));
      }
    }
  }
  return gauges;
}

template <class Places>
Gauges sags(const Structure& structure, const ModalModel& model, const Places& places) {
  return gauges_of(Effect::sag, model, places, [&](const Curves& shapes, auto mode, double x) {
    return shapes.value(mode, x) / structure.span_at(x);
  });
}

void add_modal_effect(Gauges gauges, ModalModel& model) {
  std::vector<Curves> influences;
  influences.reserve(model.tracks.size());
  for (const Track& track : model.tracks)
    influences.push_back(modal_influence(model, gauges, track));
  add_effect(std::move(gauges), std::move(influences), model);
  model.effects.back().corrections.clear();
}

void add_rotations_and_outlines(const Structure& structure, ModalModel& model) {
  const double length = structure.length();
  const auto ends = [=](std::size_t /*track*/) { return std::array{0.0, length}; };
  const auto slope = [=](const Curves& shapes, std::size_t mode, double x) {
    const double step = 1e-4 * length;
    x = std::clamp(x, shapes.start(), shapes.end() - 1.001 * step);
    return (shapes.value(mode, x + step) - shapes.value(mode, x)) / step;
  };
  add_modal_effect(gauges_of(Effect::rotation, model, ends, slope), model);

  constexpr float drawn_track_spacing = 4;
  for (float y = 0; const Track& track : model.tracks) {
    Outline& outline = model.outlines.emplace_back();
    for (const double x : stations(structure, 200, 800)) {
      outline.points.push_back({static_cast<float>(x), y, 0});
      for (std::size_t mode = 0; mode < std::min(model.modes(), most_outlined_modes); ++mode) {
        outline.moves.push_back({0, static_cast<float>(track.shapes.value(mode, x))});
      }
    }
    y += drawn_track_spacing;
  }
}

Curves along(const TrackNodes& track, std::span<const double> vectors, std::size_t order) {
  std::vector<double> values;
  for (const int unknown : track.unknowns) {
    for (std::size_t first = 0; first < vectors.size(); first += order) {
      values.push_back(unknown < 0 ? 0 : vectors[first + unknown]);
    }
  }
  return interpolate(track.x, values);
}

/// Read at nodes, where a unit load gives the influence line.
void add_true_sags(const Structure& structure, SparseSystem& system,
                   std::span<const TrackNodes> tracks, ModalModel& model) {
  const std::size_t order = model.unknowns;
  std::vector<std::vector<double>> places;
  std::vector<double> loads;
  for (const TrackNodes& track : tracks) {
    auto& own = places.emplace_back();
    for (const double x : stations(structure, 40, std::min<int>(1000, 20'000'000 / order))) {
      const auto node =
          std::ranges::min_element(track.x, {}, [x](double at) { return std::abs(at - x); });
      if (!own.empty() && own.back() == *node) continue;
      own.push_back(*node);
      loads.resize(loads.size() + order);
      const int unknown = track.unknowns[node - track.x.begin()];
      if (unknown >= 0) loads[loads.size() - order + unknown] = 1 / structure.span_at(*node);
    }
  }
  system.deflect(loads);
  std::vector<Curves> influences;
  for (const TrackNodes& track : tracks) influences.push_back(along(track, loads, order));
  add_effect(sags(structure, model, [&](std::size_t track) { return places[track]; }),
             std::move(influences), model);
}

/// Attachments lie under the first track.
void complete(FullModel full, const Readout& readout, ModalModel& model) {
  model.full = std::move(full);
  complete_full_model(
      readout, [&](double /*y*/) { return model.full->tracks[0][0]; }, model);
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
  return full;
}

}  // namespace

ModalModel imported_model(const Structure& structure, ImportedModes modes, const Readout& readout) {
  ModalModel model = surveyed(structure, std::move(modes), readout);
  const auto places = [&](std::size_t /*track*/) { return stations(structure, 200, 1000); };
  add_modal_effect(sags(structure, model, places), model);
  if (readout.full) complete(of_modes(model), readout, model);
  add_rotations_and_outlines(structure, model);
  return model;
}

ModalModel matrix_model(const Study& study, const Structure& structure, ModeChoice choice,
                        SparseSystem& system, std::span<const TrackNodes> tracks,
                        const Readout& readout, std::optional<FullModel> full) {
  const std::size_t order = system.order();
  const auto on_first = [&](std::span<const double> vectors) {
    return along(tracks[0], vectors, order);
  };
  Eigenmodes modes = choose_modes(study, choice, system, on_first);
  if (std::ssize(modes.frequencies) < choice.count.value_or(1)) {
    throw InputError("{}: the matrices have only {} modes; ask for fewer, or check the masses",
                     study.origins.modes, modes.count());
  }
  orient(on_first(modes.vectors), modes);
  ImportedModes found{modes.frequencies, {}, {}};
  for (const TrackNodes& track : tracks) found.tracks.push_back(along(track, modes.vectors, order));
  ModalModel model = surveyed(structure, std::move(found), readout);
  model.unknowns = order;
  if (full) {
    full->shapes = modes.vectors;
    for (const auto& [x, unknowns] : tracks) full->tracks.push_back({line_through(x, unknowns)});
    complete(std::move(*full), readout, model);
  }
  add_true_sags(structure, system, tracks, model);
  add_rotations_and_outlines(structure, model);
  return model;
}

}  // namespace viaduct
