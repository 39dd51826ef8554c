// From a logger's time stamps, which may be rounded or jitter, to readings at an even rate.
#pragma once

#include "formats/records/logged_file.hpp"

namespace viaduct::logger {

constexpr double lowest_rate_hz = 10, highest_rate_hz = 100'000;
/// After a longer pause, a file's readings are another record.
constexpr double longest_gap_s = 60;

/// Channels at an even rate. Where the stamps jump, all have NaN.
struct EvenChannels {
  double rate_hz = 0;
  std::string start{};  ///< the first reading's time, unless that is 0
  double pause_s = 0;   ///< since the readings before these
  bool is_resampled = false;
  std::vector<Channel> channels{};
};

/// One for each time that the logger ran. A stated rate must agree with the stamps. Any doubt
/// about the rate is an InputError.
std::vector<EvenChannels> at_even_rate(LoggedFile file, std::optional<double> stated_rate_hz);

}  // namespace viaduct::logger
