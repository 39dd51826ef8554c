// Crossings of one bridge by a method on its full model, as work that another process can do.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "bridge/model/parameter.hpp"
#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// Some of the study's trains over one bridge, each at these speeds.
struct FullCrossings {
  Properties properties;
  std::int64_t sample = 0;
  int first_train = 0, trains = 1;
  std::vector<double> speeds_kmh;
  bool is_profiled = false;

  void serialize(auto& archive) {
    archive(properties, sample, first_train, trains, speeds_kmh, is_profiled);
  }
};

/// Their peaks, by train and then by speed, and any ranges along the deck.
struct FullPeaks {
  Peaks peaks;
  Profiles profiles;

  void serialize(auto& archive) { archive(peaks, profiles); }
};

using FullSolver = std::function<FullPeaks(const FullCrossings&)>;

}  // namespace viaduct::bridge
