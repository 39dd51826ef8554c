// The files of a deck that another program has meshed.
#include "cases/imported_files.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "cases/mode_tables.hpp"
#include "decks/imported.hpp"
#include "decks/limits.hpp"
#include "formats/matrix_market.hpp"
#include "simulation/deck.hpp"
#include "simulation/scope.hpp"

namespace viaduct {
namespace {

/// The deck starts at 0. With no spans given, that is where the rows start.
TrackTable read_track(const ImportedFiles& files, const std::filesystem::path& file,
                      std::span<const std::string> columns, double length) {
  TrackTable table = read_track_table(file, columns);
  if (!files.spans_given) {
    for (const double start = table.x.front(); double& x : table.x) x -= start;
  }
  const double slack = 1e-3 * length;
  if (table.x.front() > slack || table.x.back() < length - slack) {
    throw InputError(
        "{}: x_m runs from {:g} to {:g}, which does not cover the track from 0 to {:g}; "
        "add the missing rows, or correct spans_m",
        file.string(), table.x.front(), table.x.back(), length);
  }
  if (table.x.back() - table.x.front() > 10 * length + 100) {
    throw InputError("{}: x_m runs to {:g}, but the deck is {:g} m long; is it in mm?",
                     file.string(), table.x.back(), length);
  }
  return table;
}

/// Rows that stop short look like a deck whose end is in mid-air.
void check_shapes(const ImportedFiles& files, const ModalModel& model) {
  constexpr double most_share = 0.25;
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
      if (files.spans_given || !(share > most_share)) continue;
      throw InputError(
          "{}: the rows do not cover the track: at their {}, the first mode still has "
          "{:.0f} % of its size; add the missing rows or, if the deck does end there, give spans_m",
          file->string(), end == 0 ? "start" : "end", 100 * share);
    }
    ++file;
  }
}

std::optional<std::string> too_few_rows(const ImportedFiles& files, const ModalModel& model) {
  const Curves& shapes = model.tracks.front().shapes;
  const double spacing = model.track_length() / static_cast<double>(shapes.pieces());
  if (3 * spacing < model.resolution.half_wave) return std::nullopt;
  return fmt::format(
      "the rows of {} are {:.2g} m apart, which is too coarse for the highest mode; export more",
      files.tracks.front().filename().string(), spacing);
}

/// A skew deck's rails reach a little beyond its ends.
std::optional<std::string> rows_beyond(const ImportedFiles& files, const ModalModel& model,
                                       double length) {
  constexpr double margin = 1;
  constexpr double most_share = 0.1;
  const Curves& shapes = model.tracks.front().shapes;
  const std::vector<double> amplitudes = shapes.amplitudes();
  const double most = most_share * amplitudes[model.fundamental];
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
std::vector<Track> read_shapes(const ImportedFiles& files, std::span<const ListedMode> modes,
                               double length) {
  const auto read = [&](const std::filesystem::path& file, std::string_view line) {
    std::vector<std::string> columns;
    for (const ListedMode& mode : modes) columns.push_back(fmt::format("{}_{}", line, mode.number));
    TrackTable table = read_track(files, file, columns, length);
    for (std::size_t i = 0; i < table.values.size(); ++i)
      table.values[i] /= std::sqrt(modes[i % modes.size()].modal_mass);
    return table;
  };
  const auto curves = [](const TrackTable& table) { return interpolate(table.x, table.values); };
  std::vector<Track> tracks;
  for (const auto& file : files.tracks) {
    const TrackTable centre = read(file, "mode");
    Track& track = tracks.emplace_back();
    track.shapes = curves(centre);
    if (centre.has_sleeper_ends)
      track.sleeper_ends = {curves(read(file, "left")), curves(read(file, "right"))};
  }
  return tracks;
}

std::vector<double> circular_frequencies(std::span<const ListedMode> modes) {
  std::vector<double> frequencies;
  for (const ListedMode& mode : modes) frequencies.push_back(hertz * mode.frequency_hz);
  return frequencies;
}

std::vector<ListedMode> lowest_listed(const ImportedFiles& files, std::size_t count) {
  std::vector<ListedMode> listed = read_mode_list(files.frequencies);
  listed.resize(std::min(listed.size(), count));
  return listed;
}

ImportedDeck read_modes(const ImportedFiles& files, const Study& study,
                        const Structure& structure) {
  const std::optional<int> asked = study.analysis.modes;
  const std::vector<ListedMode> listed = lowest_listed(files, asked.value_or(most_modes + 1));
  if (asked > std::ssize(listed)) {
    throw InputError("{}: modes is {}, but {} has {}; lower it", study.origins.modes, *asked,
                     files.frequencies.string(), listed.size());
  }
  ImportedDeck deck = deck_of_modes(structure, circular_frequencies(listed),
                                    read_shapes(files, listed, structure.length()));
  deck.modes.next_frequency = hertz * listed.back().next_frequency_hz;
  for (const ListedMode& mode : listed) {
    deck.extra_damping.push_back(
        files.damping_given ? 0 : (*mode.damping_percent - *study.mean[Property::damping]) / 100);
  }
  return deck;
}

TrackNodes read_nodes(const ImportedFiles& files, const std::filesystem::path& file, double length,
                      int order) {
  TrackTable table = read_track(files, file, std::array{std::string("dof")}, length);
  TrackNodes nodes{std::move(table.x), {}};
  for (auto place = table.places.begin(); const double row : table.values) {
    if (row != std::floor(row) || row < 0 || row > order) {
      throw InputError(
          "{}: dof is {:g}, but the matrices' rows count from 1 to {}, and 0 is a fixed point",
          *place, row, order);
    }
    nodes.unknowns.push_back(static_cast<int>(row) - 1);
    ++place;
  }
  return nodes;
}

void check_masses(const std::filesystem::path& file, const SparseMatrix& mass) {
  if (mass.values.empty()) throw InputError("{}: the mass matrix is all zeros", file.string());
  for (std::size_t i = 0; i < mass.values.size(); ++i) {
    if (mass.rows[i] != mass.columns[i] || mass.values[i] >= 0) continue;
    throw InputError("{}: row {} has a mass of {:g}, which must not be negative", file.string(),
                     mass.rows[i] + 1, mass.values[i]);
  }
}

/// An imported deck's matrices, read, checked and factorised.
struct Matrices {
  Matrices(const ImportedFiles& files, double length, bool keeps_full);

  std::vector<TrackNodes> tracks;
  std::optional<FullModel> full;
  std::optional<SparseSystem> system;
};

Matrices::Matrices(const ImportedFiles& files, double length, bool keeps_full) {
  constexpr double least_hz = 0.05;
  SparseMatrix stiffness = read_symmetric_matrix(files.stiffness);
  SparseMatrix mass = read_symmetric_matrix(files.mass);
  if (mass.order != stiffness.order) {
    throw InputError(
        "{0}: the matrices are not the same size: this one is {1} by {1}, and {2} is {3} by {3}; "
        "export both from one model",
        files.mass.string(), mass.order, files.stiffness.string(), stiffness.order);
  }
  check_masses(files.mass, mass);
  tracks.reserve(files.tracks.size());
  for (const auto& file : files.tracks)
    tracks.push_back(read_nodes(files, file, length, mass.order));
  if (keeps_full) full = {stiffness, mass, {}, {}, {}, {}};
  system.emplace(std::move(stiffness), std::move(mass));
  const Eigenmodes first = system->stands() ? system->lowest(1) : Eigenmodes{};
  if (first.count() == 0 || first.frequencies[0] < hertz * least_hz) {
    throw InputError(
        "{}: the structure is free to move, or nearly; export the matrices with their "
        "supports, in N, m and kg, and check that stiffness and mass are not exchanged",
        files.stiffness.string());
  }
}

/// The lowest factor on the frequencies that any sample, trial or remedy is likely to have.
double least_scale(const Study& study, double mean_scale) {
  constexpr double of_samples = 0.5;
  constexpr double of_most_mass = 0.48;
  const bool adds_mass = std::ranges::count(study.inquiry.remedies, Remedy::mass) > 0;
  const bool varies =
      study.varies(Property::mass_factor) || study.varies(Property::stiffness_factor);
  return mean_scale * (varies ? of_samples : 1) * (adds_mass ? of_most_mass : 1);
}

double track_extent(const ImportedFiles& files) {
  const TrackTable table = read_track_table(files.tracks.front(), {});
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
std::vector<double> spans_in(const ImportedFiles& files) {
  constexpr std::size_t telling_modes = 48;
  const double length = track_extent(files);
  std::vector<double> supports;
  if (files.frequencies.empty()) {
    Matrices matrices(files, length, false);
    const Eigenmodes modes = matrices.system->lowest(telling_modes);
    supports = inner_supports(
        modes.frequencies, along(matrices.tracks.front(), modes.vectors, matrices.system->order()));
  } else {
    const std::vector<ListedMode> listed = lowest_listed(files, most_modes);
    supports = inner_supports(circular_frequencies(listed),
                              read_shapes(files, listed, length).front().shapes);
  }
  supports.push_back(length);
  std::adjacent_difference(supports.begin(), supports.end(), supports.begin());
  return supports;
}

std::optional<double> least_damping_percent(const ImportedFiles& files) {
  return std::ranges::min(read_mode_list(files.frequencies), {}, &ListedMode::damping_percent)
      .damping_percent;
}

ModalModel import_model(const ImportedFiles& files, const Study& study, Scope& scope) {
  Structure structure = make_structure(study.layout, study.mean);
  const Scale factors = normalise(structure);
  const double scale = std::sqrt(factors.stiffness / factors.mass);
  const Readout readout = readout_of(study, structure, Gauged::all);
  const auto deck = std::make_shared<ImportedDeck>();
  if (study.layout.model == Model::modes) {
    *deck = read_modes(files, study, structure);
  } else {
    Matrices matrices(files, structure.length(), readout.full);
    *deck = deck_of_matrices(study, structure, least_scale(study, scale), *matrices.system,
                             matrices.tracks, std::move(matrices.full));
  }
  const std::size_t known = deck->modes.frequencies.size();
  const std::size_t count =
      study.analysis.modes ? known : modes_by_code(deck->modes, scale).value_or(known);
  if (count > most_modes) refuse_mode_count(study, scale * deck->modes.frequencies.front());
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

}  // namespace viaduct
