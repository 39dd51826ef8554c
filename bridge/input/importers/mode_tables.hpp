// Tables shaped like modes.csv and shapes.csv, and those of a track's rows in matrices.
#pragma once

#include <span>

#include "formats/casefile/case_source.hpp"
#include "formats/table_file.hpp"

namespace viaduct::bridge {

/// One row of a table of modes: a mode's frequency, modal mass and damping.
struct ListedMode {
  int number = 0;
  double frequency_hz = 0, modal_mass = 0;
  std::optional<double> damping_percent;  ///< all have it, or none
  double next_frequency_hz = 0;  ///< of the deck's next mode, listed or not; 0 if not given
};

/// One or more, by rising frequency.
std::vector<ListedMode> read_mode_list(const TableFile& file, CaseSource& source);

/// Values along a track, in three or more rows by rising x. Two rows at one x are a jump's sides.
struct TrackTable {
  std::string name;
  std::vector<double> x;
  std::vector<std::string> places;  ///< of each row
  /// Row by row, for the track's centre and then for any left and right ends of its sleepers.
  std::vector<std::vector<double>> lines;
  /// Why it has only the first of the modes, if it does. That is a fault once more are needed.
  std::optional<std::string> lack;

  [[nodiscard]] std::size_t columns() const { return lines.front().size() / x.size(); }
};

/// The shapes of the first so many modes, as they are written.
TrackTable read_shape_table(const TableFile& file, std::span<const ListedMode> modes,
                            std::size_t most, CaseSource& source);
/// The column dof.
TrackTable read_dof_table(const TableFile& file, CaseSource& source);

}  // namespace viaduct::bridge
