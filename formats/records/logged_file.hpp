// What a logger's file holds, as it was written: in its own units, and with its own time stamps.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "formats/table_file.hpp"

namespace viaduct::logger {

constexpr std::size_t least_rows = 16, max_channels = 1000;
/// Of all channels together. They take 2 GB.
constexpr std::size_t max_readings = 500'000'000;

/// The readings of one sensor, of any quantity.
struct Channel {
  std::string heading;          ///< as written
  std::string name;             ///< without the unit
  std::string unit{};           ///< as written; empty if the file states none
  std::vector<float> values{};  ///< NaN where a reading is missing
};

/// What a file says of when each row was read.
struct Stamps {
  enum class Kind { none, counter, elapsed, clock };

  Kind kind = Kind::none;
  std::string heading{};
  std::optional<double> unit_s{};  ///< absent if the file states none
  std::vector<double> values{};    ///< a clock's are seconds since 1970, or since midnight
};

/// A row of readings, and its line in a table.
struct RowLine {
  std::size_t row = 0;
  long line = 0;
};

/// Channels of one length, with the same times.
struct LoggedFile {
  std::string name;   ///< "day.csv" or "day.xlsx[North]"
  std::string place;  ///< of the headings
  std::vector<Channel> channels{};
  Stamps stamps{};
  std::optional<double> rate_hz{};         ///< if the file states it
  std::string unit{};                      ///< if the file states one for all channels
  std::vector<std::string> passed_over{};  ///< the names of what is no channel, such as text
  std::vector<RowLine> lines{};            ///< of each row that is not on the line after the last

  [[nodiscard]] std::size_t rows() const {
    return channels.empty() ? 0 : channels.front().values.size();
  }
  /// "file:line", or else the row's number.
  [[nodiscard]] std::string place_of(std::size_t row) const;
};

/// Loggers write -9999 or a huge number for a reading that failed.
inline float as_reading(double value) {
  const bool has_failed = !(std::abs(value) < 1e30) || value == -9999 || value == -99999;
  return has_failed ? NAN : static_cast<float>(value);
}

/// An InputError if a record of this size is too large to hold.
void check_size(std::string_view place, std::size_t rows, std::size_t channels);

/// A record's file as a case names it.
struct RecordFile : TableFile {
  std::vector<std::string> variables{};  ///< of a MATLAB file; none stands for all
};

/// By its name's ending: .npy, .mat, .uff or .unv, or else a table. Any fault is an InputError.
LoggedFile read_logged_file(const RecordFile& file, int threads);

}  // namespace viaduct::logger
