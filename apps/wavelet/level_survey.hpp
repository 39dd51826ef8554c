// The levels of a discrete transform as octaves: their energies, and their amplitudes in time.
#pragma once

#include <mutex>
#include <vector>

#include "apps/wavelet/discrete.hpp"
#include "base/time_frequency.hpp"

namespace viaduct::wavelet {

/// The frequencies of a level's details, or of the approximation, and their share of the energy.
struct LevelBand {
  int level = 0;
  bool is_approximation = false;
  double from_hz = 0, to_hz = 0, energy_share = 0;
};

/// Watches the coefficients of a forward transform on their way to their files, so keeps none.
class LevelSurvey {
 public:
  LevelSurvey(Discrete transform, double rate_hz);

  /// The approximation and the details, which go on to such of the files as there are.
  std::vector<Sink> sinks(std::span<const Sink> files);

  /// Of all signals together, in the order of the coefficients.
  [[nodiscard]] std::vector<LevelBand> bands() const;
  /// Of the first signal, with a row for each level.
  [[nodiscard]] const Scalogram& scalogram() const { return scalogram_; }

 private:
  template <class Number>
  void take(std::size_t array, Block block, const Number* values);
  template <class Number>
  void draw(int level, std::int64_t first, std::span<const Number> details);

  Discrete transform_;
  double low_pass_centre_, high_pass_centre_;
  std::mutex mutex_;
  std::vector<long double> energies_;  // the approximation's, and then by level
  Scalogram scalogram_;
};

}  // namespace viaduct::wavelet
