// Imports a deck from its stiffness and mass matrices.
#include <cmath>

#include "base/error.hpp"
#include "bridge/decks/constraints.hpp"
#include "bridge/decks/imported.hpp"
#include "bridge/decks/mesh_limits.hpp"
#include "bridge/input/importers/table_importer.hpp"
#include "formats/matrix_market.hpp"

namespace viaduct::bridge {
namespace {

TrackNodes nodes_of(const TrackTable& table, int order) {
  TrackNodes nodes{table.x, {}};
  for (auto place = table.places.begin(); const double row : table.lines.front()) {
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

void remove_supports(const TableImporter& files, SparseMatrix& stiffness, SparseMatrix& mass,
                     std::vector<TrackNodes>& tracks) {
  std::vector<int> on_track;
  for (const TrackNodes& track : tracks)
    on_track.insert(on_track.end(), track.unknowns.begin(), track.unknowns.end());
  const std::vector<int> numbers = eliminate_constraints(stiffness, mass, on_track);
  if (stiffness.order == 0)
    throw InputError("{}: every row is that of a support", files.paths.at("stiffness").string());
  for (std::size_t track = 0; track < tracks.size(); ++track) {
    for (std::size_t row = 0; int& unknown : tracks[track].unknowns) {
      if (unknown >= 0) unknown = numbers[unknown];
      if (unknown == tied_unknown) {
        throw InputError("{}: a constraint ties this dof to others of the track; leave the row out",
                         files.tables[track].places[row]);
      }
      ++row;
    }
  }
}

/// A rigid shift takes no force, so in an exact matrix a deflection's terms with its like add up to
/// zero. Where the first mode is largest, its like are the unknowns that move about as much.
bool shifts_freely(const SparseMatrix& stiffness, std::span<const double> shape,
                   const TrackNodes& track) {
  const auto size = [&](int row) { return row < 0 ? 0 : std::abs(shape[row]); };
  const double largest = size(std::ranges::max(track.unknowns, {}, size));
  std::vector<double> sums(stiffness.order);
  std::vector<double> diagonal(stiffness.order);
  for (std::size_t i = 0; i < stiffness.values.size(); ++i) {
    const int row = stiffness.rows[i];
    const int column = stiffness.columns[i];
    if (std::abs(shape[row] - shape[column]) > 0.25 * size(row)) continue;
    sums[row] += stiffness.values[i];
    (row == column ? diagonal : sums)[column] += stiffness.values[i];
  }
  return std::ranges::all_of(track.unknowns, [&](int row) {
    return size(row) <= 0.8 * largest || std::abs(sums[row]) <= 1e-13 * diagonal[row];
  });
}

/// The other modes are stiffer, and so lose less.
void check_digits(const std::filesystem::path& file, PrintedMatrix& stiffness,
                  const Eigenmodes& first, const TrackNodes& track) {
  if (stiffness.is_padded && shifts_freely(stiffness.matrix, first.vector(0), track))
    stiffness.digits = PrintedMatrix().digits;
  const double share = rounding_share(stiffness.matrix, first, stiffness.rounding());
  if (share < max_rounding_share) return;
  throw InputError(
      "{}: its entries have {} digits, which do not fix the modes: their rounding could change the "
      "first one's stiffness by {:.0f} %; {}",
      file.string(), stiffness.digits, 100 * share,
      stiffness.digits < 15 ? "export the matrices with 17 digits, or export the modes"
                            : "use a coarser mesh, or less extreme stiffnesses");
}

/// The matrices, read, checked, rid of their supports and factorised.
struct SolvedMatrices {
  SolvedMatrices(const TableImporter& files, bool keeps_full);

  std::vector<TrackNodes> tracks;
  std::optional<FullModel> full;
  std::optional<SparseSystem> system;
};

SolvedMatrices::SolvedMatrices(const TableImporter& files, bool keeps_full) {
  constexpr double min_hz = 0.05;
  PrintedMatrix stiffness = read_symmetric_matrix(files.paths.at("stiffness"));
  SparseMatrix mass = read_symmetric_matrix(files.paths.at("mass")).matrix;
  if (mass.order != stiffness.matrix.order) {
    throw InputError(
        "{0}: the matrices are not the same size: this one is {1} by {1}, and {2} is {3} by {3}; "
        "export both from one model",
        files.paths.at("mass").string(), mass.order, files.paths.at("stiffness").string(),
        stiffness.matrix.order);
  }
  check_masses(files.paths.at("mass"), mass);
  tracks.reserve(files.tables.size());
  for (const TrackTable& table : files.tables) tracks.push_back(nodes_of(table, mass.order));
  remove_supports(files, stiffness.matrix, mass, tracks);
  if (keeps_full) full = {stiffness.matrix, mass, {}, {}, {}, {}};
  system.emplace(stiffness.matrix, std::move(mass));
  const Eigenmodes first = system->stands() ? system->lowest(1) : Eigenmodes{};
  if (first.count() == 0 || first.frequencies[0] < two_pi * min_hz) {
    throw InputError(
        "{}: the structure is free to move, or nearly; export the matrices with their supports and "
        "17 digits, in N, m and kg, and check that stiffness and mass are not exchanged",
        files.paths.at("stiffness").string());
  }
  check_digits(files.paths.at("stiffness"), stiffness, first, tracks.front());
}

/// Two matrices, and the rows in them of each track's points.
class MatrixImporter : public TableImporter {
 public:
  MatrixImporter(const CaseTable& bridge, CaseSource& source) {
    paths["stiffness"] = source.add_file(bridge.at("stiffness", "\"K.mtx\"").file(source));
    paths["mass"] = source.add_file(bridge.at("mass", "\"M.mtx\"").file(source));
    tracks_key = "track";
    read_tracks(bridge.at(tracks_key, "\"track.csv\""), source,
                [&](const TableFile& table) { return read_dof_table(table, source); });
  }

  [[nodiscard]] ImportedDeck deck(const Study& study, const Structure& structure, double scale,
                                  bool with_full_model) override {
    check_extents(structure.length());
    SolvedMatrices matrices(*this, with_full_model);
    return deck_of_matrices(study, structure, min_frequency_scale(study, scale), *matrices.system,
                            matrices.tracks, std::move(matrices.full));
  }

  // From as many modes as a long deck needs to move in each of its spans.
  [[nodiscard]] std::vector<double> find_supports() const override {
    constexpr std::size_t telling_modes = 48;
    SolvedMatrices matrices(*this, false);
    const Eigenmodes modes = matrices.system->lowest(telling_modes);
    const TrackNodes& track = matrices.tracks.front();
    return inner_supports(modes.frequencies, along(track, knots_of(track, modes), modes.vectors,
                                                   matrices.system->order()));
  }
};

}  // namespace

std::shared_ptr<Importer> import_matrices(const CaseTable& bridge, CaseSource& source) {
  return std::make_shared<MatrixImporter>(bridge, source);
}

}  // namespace viaduct::bridge
