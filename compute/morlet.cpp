// Morlet's transform as banks of filters.
//
// A wide wavelet has many taps, but its transform is smooth. Two Gaussians of width σ/√2 convolve
// to one of width σ. So the first is applied only at each hop h, and the second fills in the
// samples between. By Poisson's summation the error is 2 exp(−π²σ²/2h²), below rounding for h ≤
// σ/3.
#include "compute/morlet.hpp"

#include <bit>
#include <complex>

#include "compute/filter.hpp"

namespace viaduct {
namespace {

std::int64_t rounded_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit * unit;
}

/// Where a Gaussian of that width has fallen to the rounding error.
double gaussian_reach(double width, Precision precision) {
  return std::sqrt(-2 * std::log(epsilon_of(precision))) * width;
}

/// g(τ) exp(−2πi f τ), as the weights of `Stream::filter`.
class GaborFilter {
 public:
  GaborFilter(double frequency, double width, std::int64_t hop, Precision precision)
      : frequency_(frequency),
        width_(width),
        hop_(hop),
        reach_(std::ceil(gaussian_reach(width, precision) / static_cast<double>(hop))) {}

  /// In hops, to each side.
  [[nodiscard]] std::int64_t reach() const { return reach_; }

  /// From the phases of a signal to the two parts of W at each hop.
  [[nodiscard]] std::vector<double> analysis() const {
    std::vector<double> weights(2 * hop_ * taps());
    for (std::int64_t i = 0; i < hop_ * taps(); ++i) {
      const std::complex weight = 2.0 * at(i % taps(), i / taps());
      weights[i] = weight.real();
      weights[hop_ * taps() + i] = weight.imag();
    }
    return weights;
  }

  /// From the two parts at each hop to the two parts at each step.
  [[nodiscard]] std::vector<double> synthesis(std::int64_t step) const {
    std::vector<double> weights(4 * hop_ / step * taps());
    for (std::int64_t phase = 0; phase < hop_ / step; ++phase) {
      for (std::int64_t tap = 0; tap < taps(); ++tap) {
        const std::complex weight = static_cast<double>(hop_) * at(tap, -phase * step);
        const std::array product{weight.real(), -weight.imag(), weight.imag(), weight.real()};
        for (int i = 0; i < 4; ++i) weights[(4 * phase + i) * taps() + tap] = product.at(i);
      }
    }
    return weights;
  }

 private:
  [[nodiscard]] std::int64_t taps() const { return 2 * reach_ + 1; }

  [[nodiscard]] std::complex<double> at(std::int64_t tap, std::int64_t shift) const {
    constexpr double turn = 2 * std::numbers::pi;
    const auto time = static_cast<double>((tap - reach_) * hop_ + shift);
    const double density =
        std::exp(-time * time / (2 * width_ * width_)) / std::sqrt(turn) / width_;
    return std::polar(density, -turn * frequency_ * time);
  }

  double frequency_, width_;
  std::int64_t hop_, reach_;
};

std::int64_t padded_length(const Morlet& lowest, Block stretch, std::int64_t column_samples) {
  return rounded_up(stretch.rows, std::max(lowest.hop(), column_samples));
}

}  // namespace

std::int64_t Morlet::hop() const {
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max(width() / 3, 1.0)));
}

// Each of the two filters rounds its reach up to a whole hop.
std::int64_t Morlet::halo(Precision precision) const {
  const double reach = gaussian_reach(width() / std::numbers::sqrt2, precision);
  return rounded_up(std::ceil(2 * reach), hop()) + 2 * hop();
}

Block MorletWindow::needed(const Morlet& lowest, const Shape& signal, Block stretch,
                           std::int64_t column_samples) {
  const std::int64_t halo = lowest.halo(signal.precision);
  const std::int64_t first = std::max<std::int64_t>(stretch.row - halo, 0);
  const std::int64_t end = stretch.row + padded_length(lowest, stretch, column_samples) + halo;
  return {first, 0, std::min(end, signal.rows) - first, 1};
}

MorletWindow::MorletWindow(Stream& stream, const Morlet& lowest, const Shape& signal, Block stretch,
                           std::int64_t column_samples)
    : stream_(&stream),
      precision_(signal.precision),
      stretch_(stretch.rows),
      length_(padded_length(lowest, stretch, column_samples)),
      halo_(lowest.halo(precision_)),
      column_samples_(column_samples),
      samples_(allocated(samples_memory_, length_ + 2 * halo_)),
      parts_(allocated(parts_memory_, 2 * length_)) {
  const Block given = needed(lowest, signal, stretch, column_samples);
  input_ = samples_.part({given.row - stretch.row + halo_, 0, given.rows, 1});
  if (input_.rows < samples_.rows) stream.assign(samples_, {});
}

View MorletWindow::coefficients(const Morlet& wavelet) {
  return transform(wavelet, 1).row_range(0, 2 * stretch_);
}

View MorletWindow::amplitudes(std::span<const Morlet> wavelets) {
  const View all = allocated(amplitudes_memory_, length_ / column_samples_, std::ssize(wavelets));
  for (std::int64_t i = 0; i < all.columns; ++i) {
    const std::int64_t step = std::min(wavelets[i].hop(), column_samples_);
    stream_->largest_moduli(transform(wavelets[i], step), all.column_range(i, i + 1));
  }
  return all.row_range(0, rounded_up(stretch_, column_samples_) / column_samples_);
}

View MorletWindow::allocated(Memory& memory, std::int64_t rows, std::int64_t columns) const {
  const Shape shape{rows, columns, precision_};
  memory = stream_->allocate(shape.bytes());
  return {memory.get(), shape};
}

/// W at each step, which divides the hop.
View MorletWindow::transform(const Morlet& wavelet, std::int64_t step) {
  const std::int64_t hop = wavelet.hop();
  if (phases_.columns != hop) {  // all the wavelets of an octave share them
    phases_ = allocated(phases_memory_, samples_.rows / hop, hop);
    stream_->assign(phases_, {LINEAR, {{polyphase(samples_, hop)}}});
  }
  const auto phases_within = [&](std::int64_t reach) {
    return phases_.row_range(halo_ / hop - reach, (halo_ + length_) / hop + reach);
  };
  const View parts = parts_.row_range(0, 2 * length_ / step);
  if (step == hop) {
    const GaborFilter whole(wavelet.frequency, wavelet.width(), hop, precision_);
    filter(whole.analysis(), phases_within(whole.reach()), polyphase(parts, 2));
    return parts;
  }
  const GaborFilter half(wavelet.frequency, wavelet.width() / std::numbers::sqrt2, hop, precision_);
  Memory memory;
  const View at_hops = allocated(memory, length_ / hop + 2 * half.reach(), 2);
  filter(half.analysis(), phases_within(2 * half.reach()), at_hops);
  filter(half.synthesis(step), at_hops, polyphase(parts, 2 * hop / step));
  return parts;
}

void MorletWindow::filter(const std::vector<double>& weights, const View& in,
                          const View& out) const {
  Memory memory;
  const View resident = allocated(memory, std::ssize(weights));
  with_number(precision_, [&]<class Number>() {
    const std::vector<Number> numbers(weights.begin(), weights.end());
    stream_->upload(numbers.data(), resident);
    stream_->wait();
  });
  stream_->filter(resident, in, out);
}

}  // namespace viaduct
