// Accelerations measured on a bridge, ready for use, and the trains that passed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bridge/model/train.hpp"

namespace viaduct::bridge {

/// Some consecutive readings of a record. The end is not among them.
struct ReadingRange {
  std::size_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// One live channel.
struct Sensor {
  std::string name;
  std::vector<float> values;  ///< in m/s², with no offset or drift; 0 in a gap
  std::vector<ReadingRange>
      unusable;           ///< gaps, clipping, and what filtering spreads them to; in order
  std::string heading{};  ///< in its file, perhaps with a unit after the name
  float resolution = 0;   ///< the least step between two readings

  [[nodiscard]] std::span<const float> during(ReadingRange range) const {
    return std::span(values).subspan(range.begin, range.size());
  }
  /// All of it.
  [[nodiscard]] bool is_usable(ReadingRange range) const {
    const auto next = std::ranges::upper_bound(unusable, range.begin, {}, &ReadingRange::end);
    return next == unusable.end() || next->begin >= range.end;
  }
  [[nodiscard]] bool has_gap(ReadingRange range) const {
    return !is_usable(range) && std::ranges::count(during(range), 0.0F) > 0;
  }
};

/// What is wrong with a record, in a sentence that names the sensor and the time.
struct RecordFault {
  std::string kind, sensor;  ///< "gap", "clipping", "dead", "drift", ...; empty for all sensors
  double from_s = 0, to_s = 0;
  std::string text;
};

/// A train on the bridge, and the vibration that it leaves.
struct MeasuredPassage {
  ReadingRange stretch;  ///< until the vibration has sunk into the background, or the next train
  std::vector<double> peaks;          ///< of each sensor, under the code's low-pass filter
  std::string train{};                ///< empty unless the case names it
  std::optional<double> speed_kmh{};  ///< as given, or as found from the train's rhythm
  bool is_speed_given = false;
  /// Of each sensor: it is clipped or has a gap in this passage, so its true peak may be higher.
  std::vector<bool> is_lower_bound{};
};

/// One file, or one sheet. All its sensors have the same times.
struct Record {
  std::string name;
  double rate_hz = 0;
  std::vector<Sensor> sensors;
  std::vector<RecordFault> faults;
  std::vector<MeasuredPassage> passages;
  double low_pass_hz = 0;        ///< of the passages' peaks
  std::optional<Train> train{};  ///< of all its passages, if the case names it
  std::string start{};           ///< the file's time of its first reading, unless that is 0

  [[nodiscard]] std::size_t size() const {
    return sensors.empty() ? 0 : sensors.front().values.size();
  }
  /// From the first reading, as all its times are.
  [[nodiscard]] double time_s(std::size_t reading) const {
    return static_cast<double>(reading) / rate_hz;
  }
};

}  // namespace viaduct::bridge
