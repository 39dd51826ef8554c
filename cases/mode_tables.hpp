// Tables shaped like modes.csv and shapes.csv.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace viaduct {

struct ListedMode {
  int number = 0;
  double frequency_hz = 0, modal_mass = 0;
  std::optional<double> damping_percent;  ///< all have it, or none
  double next_frequency_hz = 0;  ///< of the deck's next mode, listed or not; 0 if not given
};

/// One or more, by rising frequency.
std::vector<ListedMode> read_mode_list(const std::filesystem::path& file);

/// Three or more rows, by rising x.
struct TrackTable {
  std::vector<double> x;
  std::vector<double> values;       ///< row by row
  std::vector<std::string> places;  ///< of each row
  bool has_sleeper_ends = false;    ///< whether the table has columns such as left_1 and right_1
};

/// The column x_m, and the values in the named ones.
TrackTable read_track_table(const std::filesystem::path& file,
                            std::span<const std::string> columns);

}  // namespace viaduct
