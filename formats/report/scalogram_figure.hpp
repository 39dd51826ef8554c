// A report's picture of a signal by time and frequency.
//
// Give it a place with add_figure, put `scalogram_json` among the page's data, start the page's
// script with `scalogram_script` of texts/scalogram_script.hpp, and call drawScalogram(id, json).
#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "base/time_frequency.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct {

/// A signal as a figure shows it: its least and its largest value in each of a few columns.
class SignalTrace {
 public:
  /// Of a signal whose values are still to be added.
  explicit SignalTrace(std::int64_t samples);
  explicit SignalTrace(std::span<const float> signal);

  /// In any order.
  void add(std::int64_t first_sample, std::span<const double> values);
  [[nodiscard]] Json json() const;

 private:
  std::int64_t column_samples_;
  std::vector<double> lows_, highs_;
};

/// A named frequency, such as a mode's, which is drawn as a line.
struct FrequencyMark {
  std::string name;
  double hz = 0;
};

/// What a scalogram's figure shows beside the amplitudes.
struct ScalogramLabels {
  std::string quantity = "signal";  ///< "acceleration"
  std::string unit{};               ///< "m/s²"
  double start_s = 0;               ///< the time of the first sample
  std::vector<FrequencyMark> marks{};
  bool has_octave_bands = false;  ///< each row is a band of one colour, not a point of a surface
};

/// A byte for each amplitude, in no more than 1,024 columns, however many the scalogram has.
Json scalogram_json(const Scalogram& scalogram, const SignalTrace& trace,
                    const ScalogramLabels& labels);

}  // namespace viaduct
