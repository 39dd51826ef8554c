// The rows above a logger's readings: its titles, its settings, the header and the units.
#pragma once

#include <span>

#include "formats/records/logged_file.hpp"

namespace viaduct::logger {

/// What the rows above the readings say.
struct Preamble {
  std::optional<long> header_line;
  std::vector<Channel> columns;  ///< none if there is no header
  std::optional<double> rate_hz;
  std::string unit;  ///< of acceleration, for all channels
};

/// The readings have `width` cells.
Preamble read_preamble(std::span<const Row> rows, std::size_t width, char separator);

}  // namespace viaduct::logger
