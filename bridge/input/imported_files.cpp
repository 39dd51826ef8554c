// The files of a deck that another program has meshed.
#include "bridge/input/imported_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "bridge/decks/mesh_limits.hpp"
#include "bridge/input/imported_matrices.hpp"

#include "bridge/checks/scope.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/model/rounded_rows.hpp"

namespace viaduct::bridge {
namespace {

void check_extent(const TrackTable& table, double length) {
  const double slack = 1e-3 * length;
  if (table.x.front() > slack || table.x.back() < length - slack) {
    throw InputError(
        "{}: x_m runs from {:g} to {:g}, which does not cover the track from 0 to {:g}; "
        "add the missing rows, or correct spans_m",
        table.name, table.x.front(), table.x.back(), length);
  }
  if (table.x.back() - table.x.front() > 10 * length + 100) {
    throw InputError("{}: x_m runs to {:g}, but the deck is {:g} m long; is it in mm?", table.name,
                     table.x.back(), length);
  }
}

/// Rows that stop short look like a deck whose end is in mid-air.
void check_shapes(const ImportedFiles& files, const ModalModel& model) {
  constexpr double max_share = 0.25;
  for (auto file = files.tracks.begin(); const Track& track : model.tracks) {
    const std::vector<double> amplitudes = track.shapes.amplitudes();
    if (std::ranges::max(amplitudes) == 0) {
      throw InputError(
          "{}: no mode that is kept moves this track; it needs the vertical components",
          file->string());
    }
    for (const double end : {track.shapes.start(), track.shapes.end()}) {
      const double share =
          std::abs(track.shapes.value(model.fundamental, end)) / amplitudes[model.fundamental];
      if (files.spans_given || !(share > max_share)) continue;
      throw InputError(
          "{}: the rows do not cover the track: at their {}, the first mode still has "
          "{:.0f} % of its size; add the missing rows or, if the deck does end there, give spans_m",
          file->string(), end == 0 ? "start" : "end", 100 * share);
    }
    ++file;
  }
}

std::optional<std::string> too_few_rows(const ImportedFiles& files, const ModalModel& model) {
  const double spacing =
      model.track_length() / static_cast<double>(files.tables.front().x.size() - 1);
  if (3 * spacing < model.resolution.half_wave) return std::nullopt;
  return fmt::format(
      "the rows of {} are {:.2g} m apart, which is too coarse for the highest mode; export more",
      files.tracks.front().filename().string(), spacing);
}

/// A skew deck's rails reach a little beyond its ends.
std::optional<std::string> rows_beyond(const ImportedFiles& files, const ModalModel& model,
                                       double length) {
  constexpr double margin = 1;
  constexpr double max_share = 0.1;
  const Curves& shapes = model.tracks.front().shapes;
  const std::vector<double> amplitudes = shapes.amplitudes();
  const double most = max_share * amplitudes[model.fundamental];
  const auto moves_off_the_deck = [&](double x) {
    const auto is_large = [&](double value) { return std::abs(value) > most; };
    return (x < -margin || x > length + margin) && std::ranges::any_of(shapes.values(x), is_large);
  };
  if (std::ranges::none_of(shapes.breaks(), moves_off_the_deck)) return std::nullopt;
  return fmt::format(
      "{} moves from x = {:g} to {:g} m, but only the deck from 0 to {:g} is checked; add the rest "
      "to spans_m or overhangs_m",
      files.tracks.front().filename().string(), shapes.start(), shapes.end(), length);
}

/// A span that is taken too long is allowed too much deflection, and gets too low a factor Φ.
std::optional<std::string> missing_support(const ImportedDeck& deck, const Structure& structure) {
  for (const double x : inner_supports(deck.modes.frequencies, deck.tracks.front().shapes)) {
    const auto is_near = [&](double mark) {
      return std::abs(mark - x) < 0.1 * structure.span_at(x);
    };
    if (std::ranges::none_of(structure.marks(), is_near))
      return fmt::format(
          "the modes show a support at x = {:.3g} m, where spans_m has none; correct it", x);
  }
  return std::nullopt;
}

/// Of the first so many modes of the list, with unit modal mass.
Track track_of(const TrackTable& table, std::span<const ListedMode> modes) {
  if (table.columns() < modes.size()) throw InputError("{}", *table.lack);
  Track track;
  for (const std::vector<double>& line : table.lines) {
    std::vector<double> values;
    for (std::size_t row = 0; row < table.x.size(); ++row) {
      for (std::size_t mode = 0; mode < modes.size(); ++mode)
        values.push_back(line[row * table.columns() + mode] / std::sqrt(modes[mode].modal_mass));
    }
    const Knots knots = without_noise(find_knots(table.x, values), values);
    const bool is_centre = &line == table.lines.data();
    if (is_centre) track.joints = knots.joints();
    (is_centre ? track.shapes : track.sleeper_ends.emplace_back()) = interpolate(knots, values);
  }
  return track;
}

std::vector<double> circular_frequencies(std::span<const ListedMode> modes) {
  std::vector<double> frequencies;
  for (const ListedMode& mode : modes) frequencies.push_back(two_pi * mode.frequency_hz);
  return frequencies;
}

std::span<const ListedMode> lowest_listed(const ImportedFiles& files, std::size_t count) {
  return std::span(files.modes).first(std::min(files.modes.size(), count));
}

ImportedDeck read_modes(const ImportedFiles& files, const Study& study,
                        const Structure& structure) {
  const std::optional<int> asked = study.analysis.modes;
  const std::span listed = lowest_listed(files, asked.value_or(max_modes + 1));
  if (asked > std::ssize(listed)) {
    throw InputError("{}: modes is {}, but {} has {}; lower it", study.origins.modes, *asked,
                     files.frequencies.string(), listed.size());
  }
  std::vector<Track> tracks;
  tracks.reserve(files.tables.size());
  for (const TrackTable& table : files.tables) tracks.push_back(track_of(table, listed));
  ImportedDeck deck = deck_of_modes(structure, circular_frequencies(listed), std::move(tracks));
  deck.modes.next_frequency = two_pi * listed.back().next_frequency_hz;
  for (const ListedMode& mode : listed) {
    deck.extra_damping.push_back(
        files.damping_given ? 0 : (*mode.damping_percent - *study.mean[Property::damping]) / 100);
  }
  return deck;
}

/// The lowest factor on the frequencies that any sample, trial or remedy is likely to have.
double min_scale(const Study& study, double mean_scale) {
  constexpr double of_samples = 0.5;
  constexpr double of_most_mass = 0.48;
  const bool adds_mass = std::ranges::count(study.reliability_options.remedies, Remedy::mass) > 0;
  const bool varies =
      study.varies(Property::mass_factor) || study.varies(Property::stiffness_factor);
  return mean_scale * (varies ? of_samples : 1) * (adds_mass ? of_most_mass : 1);
}

double track_extent(const ImportedFiles& files) {
  const TrackTable& table = files.tables.front();
  const double length = table.x.back() - table.x.front();
  if (impossibility(Property::span, length)) {
    throw InputError(
        "{}: x_m runs over {:g} m, which is no span; write it in metres, or give spans_m",
        files.tracks.front().string(), length);
  }
  return length;
}

}  // namespace

// Matrices give as many modes as a long deck needs to move in each of its spans.
std::vector<double> find_spans(ImportedFiles& files) {
  constexpr std::size_t telling_modes = 48;
  const double length = track_extent(files);
  for (TrackTable& table : files.tables) {
    for (const double start = table.x.front(); double& x : table.x) x -= start;
  }
  std::vector<double> supports;
  if (files.frequencies.empty()) {
    ImportedMatrices matrices(files, false);
    const Eigenmodes modes = matrices.system->lowest(telling_modes);
    supports = inner_supports(
        modes.frequencies, along(matrices.tracks.front(), knots_of(matrices.tracks.front(), modes),
                                 modes.vectors, matrices.system->order()));
  } else {
    const std::span listed =
        lowest_listed(files, std::min<std::size_t>(max_modes, files.tables.front().columns()));
    supports =
        inner_supports(circular_frequencies(listed), track_of(files.tables.front(), listed).shapes);
  }
  supports.push_back(length);
  std::adjacent_difference(supports.begin(), supports.end(), supports.begin());
  return supports;
}

std::optional<double> min_damping_percent(const ImportedFiles& files) {
  return std::ranges::min(files.modes, {}, &ListedMode::damping_percent).damping_percent;
}

ModalModel import_model(const ImportedFiles& files, const Study& study, Scope& scope) {
  Structure structure = make_structure(study.layout, study.mean);
  const Scale factors = normalise(structure);
  const double scale = std::sqrt(factors.stiffness / factors.mass);
  const Readout readout = readout_of(study, structure, ChannelChoice::all);
  for (const TrackTable& table : files.tables) check_extent(table, structure.length());
  const auto deck = std::make_shared<ImportedDeck>();
  if (study.layout.model == Model::modes) {
    *deck = read_modes(files, study, structure);
  } else {
    ImportedMatrices matrices(files, readout.full);
    *deck = deck_of_matrices(study, structure, min_scale(study, scale), *matrices.system,
                             matrices.tracks, std::move(matrices.full));
  }
  const std::size_t known = deck->modes.frequencies.size();
  const std::size_t count =
      study.analysis.modes ? known : modes_by_code(deck->modes, scale).value_or(known);
  if (count > max_modes) refuse_mode_count(study, scale * deck->modes.frequencies.front());
  ModalModel model = imported_model(structure, deck, count, readout);
  check_shapes(files, model);

  for (const auto& odd :
       {rows_beyond(files, model, structure.length()), missing_support(*deck, structure),
        study.layout.model == Model::modes ? too_few_rows(files, model) : std::nullopt}) {
    if (odd) omit(study, {std::string(plausibility_name), *odd}, scope);
  }
  if (!files.spans_given && structure.spans() > 1) {
    const std::vector<double> marks = structure.marks();
    scope.assumed.push_back(
        fmt::format("with no spans_m, the supports are where the modes show them, at x = {:.4g} m",
                    fmt::join(marks.begin() + 1, marks.end() - 1, ", ")));
  }
  return model;
}

}  // namespace viaduct::bridge
