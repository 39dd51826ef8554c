// Accelerations measured on a bridge, ready for use, and the trains that passed.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace viaduct::bridge {

/// Some consecutive readings of a record. The end is not among them.
struct Stretch {
  std::size_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// One live channel.
struct Sensor {
  std::string name;
  std::vector<float> values;      ///< in m/s², with no offset or drift; 0 in a gap
  std::vector<Stretch> unusable;  ///< gaps, clipping, and what filtering spreads them to; in order
};

/// What is wrong with a record, in a sentence that names the sensor and the time.
struct RecordFault {
  std::string kind, sensor;  ///< "gap", "clipping", "dead", "drift", ...; empty for all sensors
  double from_s = 0, to_s = 0;
  std::string text;
};

/// A train on the bridge, and the vibration that it leaves.
struct MeasuredPassage {
  Stretch stretch;  ///< until the vibration has sunk into the background, or the next train
  std::vector<double> peaks;          ///< of each sensor, under the code's low-pass filter
  std::string train{};                ///< empty unless the case names it
  std::optional<double> speed_kmh{};  ///< as given, or as found from the train's rhythm
};

/// One file, or one sheet. All its sensors have the same times.
struct Record {
  std::string name;
  double rate_hz = 0;
  std::vector<Sensor> sensors;
  std::vector<RecordFault> faults;
  std::vector<MeasuredPassage> passages;
};

}  // namespace viaduct::bridge
