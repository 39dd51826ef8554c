// What scalogram_figure.js needs.
#include "formats/report/scalogram_figure.hpp"

#include <cmath>

#include "formats/report/base64.hpp"

namespace viaduct {
namespace {

constexpr std::int64_t max_figure_columns = 1024;

/// How many go into one column of the figure.
std::int64_t thinning(std::int64_t count) { return (count - 1) / max_figure_columns + 1; }

Json written(std::span<const double> values) {
  Json list = Json::array();
  for (const double value : values) list.push_back(as_written(value));
  return list;
}

}  // namespace

SignalTrace::SignalTrace(std::int64_t samples)
    : column_samples_(thinning(samples)),
      lows_((samples - 1) / column_samples_ + 1, std::numeric_limits<double>::infinity()),
      highs_(lows_.size(), -std::numeric_limits<double>::infinity()) {}

SignalTrace::SignalTrace(std::span<const float> signal) : SignalTrace(std::ssize(signal)) {
  add(0, std::vector<double>(signal.begin(), signal.end()));
}

void SignalTrace::add(std::int64_t first_sample, std::span<const double> values) {
  for (std::int64_t i = 0; i < std::ssize(values);) {
    const std::int64_t column = (first_sample + i) / column_samples_;
    const std::int64_t end =
        std::min(std::ssize(values), (column + 1) * column_samples_ - first_sample);
    double low = lows_[column];
    double high = highs_[column];
    for (; i < end; ++i) {
      low = std::min(low, values[i]);
      high = std::max(high, values[i]);
    }
    lows_[column] = low;
    highs_[column] = high;
  }
}

Json SignalTrace::json() const {
  return {
      {"column_samples", column_samples_}, {"lows", written(lows_)}, {"highs", written(highs_)}};
}

Json scalogram_json(const Scalogram& scalogram, const SignalTrace& trace,
                    const ScalogramLabels& labels) {
  const std::int64_t each = thinning(scalogram.columns());
  const std::int64_t columns = (scalogram.columns() - 1) / each + 1;
  const double peak = std::ranges::max(scalogram.amplitudes);
  std::vector<std::uint8_t> shades(scalogram.frequencies_hz.size() * columns);
  for (std::size_t row = 0; row < scalogram.frequencies_hz.size(); ++row) {
    for (std::int64_t column = 0; const double amplitude : scalogram.row(row)) {
      std::uint8_t& shade = shades[row * columns + column++ / each];
      const double share = amplitude < peak ? amplitude / peak : peak > 0 ? 1 : 0;
      shade = std::max(shade, static_cast<std::uint8_t>(std::lround(255 * share)));
    }
  }
  Json marks = Json::array();
  for (const auto& [name, hz] : labels.marks) marks.push_back({{"name", name}, {"hz", hz}});
  return {{"quantity", labels.quantity},
          {"unit", labels.unit},
          {"start_s", labels.start_s},
          {"rate_hz", scalogram.rate_hz},
          {"samples", scalogram.samples},
          {"column_samples", each * scalogram.column_samples},
          {"frequencies_hz", written(scalogram.frequencies_hz)},
          {"has_octave_bands", labels.has_octave_bands},
          {"cone_s", written(scalogram.cone_s)},
          {"peak", peak},
          {"shades", base64(shades)},
          {"marks", marks},
          {"trace", trace.json()}};
}

}  // namespace viaduct
