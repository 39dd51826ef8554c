// A range of speeds.
#pragma once

namespace viaduct::bridge {

/// All speeds between two.
struct SpeedBand {
  double from_kmh = 0, to_kmh = 0;

  bool operator==(const SpeedBand&) const = default;
  void serialize(auto& archive) { archive(from_kmh, to_kmh); }
};

}  // namespace viaduct::bridge
