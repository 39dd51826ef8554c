// Morlet's continuous wavelet transform on any device. Times are in samples.
#pragma once

#include <cstdint>
#include <numbers>
#include <vector>

#include "compute/stream.hpp"

namespace viaduct {

/// Morlet's wavelet at one frequency f. The transform of a signal x, which is 0 beyond its ends, is
///
///     W(t) = 2 Σ x(t + τ) g(τ) exp(−2πi f τ),
///
/// where g is the normal density of deviation σ. So A cos(2π f t + φ) gives A exp(i (2π f t + φ)).
struct Morlet {
  static constexpr double usual_cycles = 6;

  /// σ
  [[nodiscard]] double width() const { return cycles / (2 * std::numbers::pi * frequency); }
  /// The cone of influence: how far from an end of the signal that end is felt. There the power of
  /// an impulse has fallen by e², as Torrence and Compo (1998) define it.
  [[nodiscard]] double cone() const { return std::numbers::sqrt2 * width(); }
  /// A power of two. Values of W so far apart determine all those between them.
  [[nodiscard]] std::int64_t hop() const;
  /// The samples that a stretch of W needs on each side: a multiple of the hop.
  [[nodiscard]] std::int64_t halo(Precision precision) const;

  void serialize(auto& archive) { archive(frequency, cycles); }

  double frequency = 0;          ///< in cycles per sample
  double cycles = usual_cycles;  ///< 2π f σ; more give sharper frequencies and less sharp times
};

/// A stretch of one signal on a device, with its halos, and its transform at any frequency from the
/// lowest up. The work for each sample does not grow with the width of the wavelet.
class MorletWindow {
 public:
  /// The stretch is a block of the signal's rows, and starts at a multiple of the lowest hop and of
  /// `column_samples`, which is a power of two.
  MorletWindow(Stream& stream, const Morlet& lowest, const Shape& signal, Block stretch,
               std::int64_t column_samples);

  /// The part of a signal that a stretch needs.
  static Block needed(const Morlet& lowest, const Shape& signal, Block stretch,
                      std::int64_t column_samples);
  /// Where that part must be put.
  [[nodiscard]] const View& input() const { return input_; }

  // The next call overwrites what these give.
  /// W at each sample, as a real and an imaginary part.
  View coefficients(const Morlet& wavelet);
  /// For each wavelet, the largest |W| in each column of so many samples. It is sought at each hop.
  View amplitudes(std::span<const Morlet> wavelets);

 private:
  View allocated(Memory& memory, std::int64_t rows, std::int64_t columns = 1) const;
  View transform(const Morlet& wavelet, std::int64_t step);
  void filter(const std::vector<double>& weights, const View& in, const View& out) const;

  Stream* stream_;
  Precision precision_;
  std::int64_t stretch_, length_, halo_, column_samples_;  // the length is the stretch, padded
  Memory samples_memory_, phases_memory_, parts_memory_, amplitudes_memory_;
  View samples_, input_, phases_, parts_;
};

}  // namespace viaduct
