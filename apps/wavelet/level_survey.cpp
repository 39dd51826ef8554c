// The levels of a discrete transform as octaves.
#include "apps/wavelet/level_survey.hpp"

#include <cmath>
#include <numeric>

#include "algebra/daubechies.hpp"

namespace viaduct::wavelet {
namespace {

/// The tap at the centre of a filter's energy, which is 1.
double centre_of(std::span<const double> filter) {
  double centre = 0;
  for (int i = 0; const double tap : filter) centre += i++ * tap * tap;
  return centre;
}

double energy_of(const auto& values) {
  double sum = 0;
  for (const double value : values) sum += value * value;
  return sum;
}

}  // namespace

LevelSurvey::LevelSurvey(Discrete transform, double rate_hz)
    : transform_(std::move(transform)),
      low_pass_centre_(centre_of(transform_.low_pass)),
      high_pass_centre_(centre_of(quadrature_mirror(transform_.low_pass))),
      energies_(transform_.levels + 1),
      scalogram_{rate_hz, transform_.signals.rows, (transform_.signals.rows - 1) / 1024 + 1} {
  for (int level = transform_.levels; level > 0; --level) {
    scalogram_.frequencies_hz.push_back(rate_hz * std::exp2(-level - 0.5));
    // Most of a wavelet's energy lies within about √N of its level's steps.
    scalogram_.cone_s.push_back(std::sqrt(transform_.overlap() / 2.0) * std::exp2(level) / rate_hz);
  }
  scalogram_.amplitudes.resize(transform_.levels * scalogram_.columns());
}

std::vector<Sink> LevelSurvey::sinks(std::span<const Sink> files) {
  std::vector<Sink> all;
  for (const Shape& shape : transform_.outputs()) {
    const std::size_t array = all.size();
    all.push_back({{shape}, [=, this](Block block, const std::byte* from) {
                     with_number(shape.precision, [&]<class Number>() {
                       take(array, block, reinterpret_cast<const Number*>(from));
                     });
                     if (array < files.size()) files[array].write(block, from);
                   }});
  }
  return all;
}

std::vector<LevelBand> LevelSurvey::bands() const {
  const long double total = std::reduce(energies_.begin(), energies_.end());
  const auto share = [&](int index) {
    return total == 0 ? 0 : static_cast<double>(energies_[index] / total);
  };
  const auto top_hz = [&](int level) { return std::ldexp(scalogram_.rate_hz, -level); };
  std::vector<LevelBand> all{{transform_.levels, true, 0, top_hz(transform_.levels + 1), share(0)}};
  for (int level = transform_.levels; level > 0; --level)
    all.push_back({level, false, top_hz(level + 1), top_hz(level), share(level)});
  return all;
}

template <class Number>
void LevelSurvey::take(std::size_t array, Block block, const Number* values) {
  const std::scoped_lock lock(mutex_);
  if (array == 0) {
    energies_[0] += energy_of(std::span(values, block.rows * block.columns));
    return;
  }
  for (int level = 1; level <= transform_.levels; ++level) {
    const std::int64_t start = transform_.first_detail(level);
    const std::int64_t first = std::max(block.row, start);
    const std::int64_t end = std::min(block.row + block.rows, start + transform_.length(level));
    for (std::int64_t j = 0; j < block.columns && first < end; ++j) {
      const std::span details(values + j * block.rows + (first - block.row), end - first);
      energies_[level] += energy_of(details);
      if (block.column + j == 0) draw(level, first - start, details);
    }
  }
}

// A sine in the middle of an octave gives details of about 2^(level/2) times its amplitude. Each is
// drawn at the centre of its wavelet, which the filters of every level shift.
template <class Number>
void LevelSurvey::draw(int level, std::int64_t first, std::span<const Number> details) {
  const std::int64_t step = std::int64_t{1} << level;
  const double half = std::exp2(level - 1);
  const double scale = std::exp2(-level / 2.0);
  const std::int64_t shift =
      std::llround((half - 1) * low_pass_centre_ + half * high_pass_centre_ - half + 0.5) -
      transform_.overlap() * (step - 1);
  const std::int64_t start = first * step + shift;
  const std::int64_t end = std::min(start + std::ssize(details) * step, scalogram_.samples);
  const std::int64_t each = scalogram_.column_samples;
  for (std::int64_t at = std::max<std::int64_t>(start, 0); at < end;) {
    const std::int64_t next = std::min(at - at % each + each, end);
    Number largest = 0;
    for (std::int64_t i = (at - start) >> level; i <= (next - 1 - start) >> level; ++i)
      largest = std::max(largest, std::abs(details[i]));
    scalogram_.raise(transform_.levels - level, at, scale * largest);
    at = next;
  }
}

}  // namespace viaduct::wavelet
