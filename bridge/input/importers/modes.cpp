// Imports a deck from tables of its frequencies and mode shapes.
#include <algorithm>
#include <cmath>

#include "bridge/decks/imported.hpp"
#include "bridge/input/importers/table_importer.hpp"
#include "bridge/model/rounded_rows.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {
namespace {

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

/// A list of modes, and their shapes along each track.
class ModeImporter : public TableImporter {
 public:
  ModeImporter(const CaseTable& bridge, CaseSource& source) {
    const TableFile list = bridge.at("frequencies", "\"modes.csv\"").table_file(source);
    paths["frequencies"] = list.path;
    modes_ = read_mode_list(list, source);
    tracks_key = "shapes";
    read_tracks(bridge.at(tracks_key, "\"shapes.csv\""), source, [&](const TableFile& table) {
      return read_shape_table(table, modes_, max_modes + 1, source);
    });
  }

  [[nodiscard]] ImportedDeck deck(const Study& study, const Structure& structure, double /*scale*/,
                                  bool /*with_full_model*/) override {
    check_extents(structure.length());
    const std::optional<int> asked = study.analysis.modes;
    const std::span listed = lowest(asked.value_or(max_modes + 1));
    if (asked > std::ssize(listed)) {
      throw InputError("{}: modes is {}, but {} has {}; lower it", study.origins.modes, *asked,
                       paths.at("frequencies").string(), listed.size());
    }
    std::vector<Track> shapes;
    shapes.reserve(tables.size());
    for (const TrackTable& table : tables) shapes.push_back(track_of(table, listed));
    ImportedDeck deck = deck_of_modes(structure, circular_frequencies(listed), std::move(shapes));
    deck.modes.next_frequency = two_pi * listed.back().next_frequency_hz;
    const std::optional<double> least = min_damping_percent();  // which a measurement replaces
    for (const ListedMode& mode : listed)
      deck.extra_damping.push_back(damping_given ? 0 : (*mode.damping_percent - *least) / 100);
    return deck;
  }

  [[nodiscard]] std::vector<double> find_supports() const override {
    const std::span listed = lowest(std::min<std::size_t>(max_modes, tables.front().columns()));
    return inner_supports(circular_frequencies(listed), track_of(tables.front(), listed).shapes);
  }

  [[nodiscard]] std::optional<double> min_damping_percent() const override {
    return std::ranges::min(modes_, {}, &ListedMode::damping_percent).damping_percent;
  }

  [[nodiscard]] std::optional<std::string> oddity(const ModalModel& model) const override {
    const double spacing = model.track_length() / static_cast<double>(tables.front().x.size() - 1);
    if (3 * spacing < model.resolution.half_wave) return std::nullopt;
    return fmt::format(
        "the rows of {} are {:.2g} m apart, which is too coarse for the highest mode; export more",
        track_files.front().filename().string(), spacing);
  }

 private:
  [[nodiscard]] std::span<const ListedMode> lowest(std::size_t count) const {
    return std::span(modes_).first(std::min(modes_.size(), count));
  }

  std::vector<ListedMode> modes_;
};

}  // namespace

std::shared_ptr<Importer> import_modes(const CaseTable& bridge, CaseSource& source) {
  return std::make_shared<ModeImporter>(bridge, source);
}

}  // namespace viaduct::bridge
