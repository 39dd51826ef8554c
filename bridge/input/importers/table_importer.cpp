// What the importers share that have a table of points along each track.
#include "bridge/input/importers/table_importer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/decks/imported.hpp"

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
void check_shapes(const TableImporter& files, const ModalModel& model) {
  constexpr double max_share = 0.25;
  for (auto file = files.track_files.begin(); const Track& track : model.tracks) {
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

/// A skew deck's rails reach a little beyond its ends.
std::optional<std::string> rows_beyond(const TableImporter& files, const ModalModel& model,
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
      files.track_files.front().filename().string(), shapes.start(), shapes.end(), length);
}

/// A span that is taken too long is allowed too much deflection, and gets too low a factor Φ.
std::optional<std::string> missing_support(const ImportedDeck& deck, const Structure& structure) {
  for (const Track& track : deck.tracks) {
    for (const double x : inner_supports(deck.modes.frequencies, track.shapes)) {
      const auto is_near = [&](double mark) {
        return std::abs(mark - x) < 0.1 * structure.span_at(x);
      };
      if (std::ranges::none_of(structure.ends_and_supports(), is_near))
        return fmt::format(
            "the modes show a support at x = {:.3g} m, where spans_m has none; correct it", x);
    }
  }
  return std::nullopt;
}

double track_extent(const TableImporter& files) {
  const TrackTable& table = files.tables.front();
  const double length = table.x.back() - table.x.front();
  if (impossibility(Property::span, length)) {
    throw InputError(
        "{}: x_m runs over {:g} m, which is no span; write it in metres, or give spans_m",
        files.track_files.front().string(), length);
  }
  return length;
}

}  // namespace

void TableImporter::read_tracks(const CaseValue& list, CaseSource& source,
                                const std::function<TrackTable(const TableFile&)>& read) {
  for (const CaseValue& item : list.items(max_tracks)) {
    const TableFile table = item.table_file(source);
    track_files.push_back(table.path);
    tables.push_back(read(table));
  }
}

void TableImporter::check_extents(double length) const {
  for (const TrackTable& table : tables) check_extent(table, length);
}

std::vector<double> TableImporter::find_spans(const Study& /*study*/) {
  const double length = track_extent(*this);
  for (TrackTable& table : tables) {
    for (const double start = table.x.front(); double& x : table.x) x -= start;
  }
  std::vector<double> supports = find_supports();
  supports.push_back(length);
  std::adjacent_difference(supports.begin(), supports.end(), supports.begin());
  return supports;
}

void TableImporter::review(const Structure& structure, ModalModel& model, Study& study,
                           Scope& scope) {
  check_shapes(*this, model);
  for (const auto& odd : {rows_beyond(*this, model, structure.length()),
                          missing_support(*model.imported, structure), oddity(model)}) {
    if (odd) omit(study, {std::string(plausibility_name), *odd}, scope);
  }
}

Json TableImporter::inputs() const {
  Json keys;
  for (const auto& [key, path] : paths) keys[std::string(key)] = path.string();
  for (const auto& file : track_files) keys[std::string(tracks_key)].push_back(file.string());
  return keys;
}

}  // namespace viaduct::bridge
