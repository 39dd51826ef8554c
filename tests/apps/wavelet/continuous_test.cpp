// Morlet's transform on a device, against its definition and the exact transform of a sine.
#include <catch2/catch.hpp>

#include <complex>

#include "apps/wavelet/pass.hpp"
#include "compute/scalogram.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/rig.hpp"

using namespace viaduct;

namespace {

constexpr double full_turn = 2 * std::numbers::pi;

template <class Number>
Storage storage_of(std::int64_t rows, std::int64_t columns = 1) {
  return {{rows, columns, for_number<Number>(Precision::float32, Precision::float64)}};
}

template <class Number>
std::vector<std::complex<Number>> morlet_coefficients(const std::vector<Number>& signal,
                                                      const std::vector<Morlet>& wavelets,
                                                      std::size_t chunk_bytes) {
  Pipeline pipeline(std::array{&test_device()}, chunk_bytes, 2);
  const Storage form = storage_of<Number>(std::ssize(signal));
  std::vector<std::complex<Number>> made(signal.size() * wavelets.size());
  const Sink sink =
      sink_at(made.data(), storage_of<Number>(2 * std::ssize(signal), std::ssize(wavelets)));
  const wavelet::Pass pass = wavelet::pass_through(pipeline);
  pass(wavelet::Continuous{form.shape, wavelets, true}, std::array{source_at(signal.data(), form)},
       std::array{sink});
  return made;
}

std::complex<double> morlet_sum(std::span<const double> signal, const Morlet& wavelet,
                                std::int64_t time) {
  std::complex<double> sum = 0;
  for (std::int64_t i = 0; i < std::ssize(signal); ++i) {
    const auto lag = static_cast<double>(i - time);
    const double bell = std::exp(-std::pow(lag / wavelet.width(), 2) / 2);
    if (bell > 0) sum += signal[i] * std::polar(bell, -full_turn * wavelet.frequency * lag);
  }
  return 2.0 * sum / (std::sqrt(full_turn) * wavelet.width());
}

}  // namespace

TEMPLATE_TEST_CASE("Morlet's coefficients are their definition's sums, whatever the tiles",
                   "[device]", float, double) {
  const int length = GENERATE(1, 45, 20'011);
  const std::vector<double> signal = drawn_matrix(length, 1, 1).entries;
  const std::vector<TestType> rounded(signal.begin(), signal.end());
  // The third has the longest hop that a width can have.
  const std::vector<Morlet> wavelets{{0.004, 9}, {0.011}, {0.03978}, {0.12}, {0.2}, {0.5, 4}};
  const auto made = morlet_coefficients(rounded, wavelets, 1 << 12);
  for (std::size_t row = 0; row < wavelets.size(); ++row) {
    for (const int time : {0, length / 3, length / 2, 16'384 % length, length - 1}) {
      CAPTURE(length, row, time);
      const std::complex<double> ours = made[row * length + time];
      CHECK(std::abs(ours - morlet_sum(signal, wavelets[row], time)) <
            20 * std::numeric_limits<TestType>::epsilon());  // of sums of some thousand terms
    }
  }
  CHECK((made == morlet_coefficients(rounded, wavelets, 1 << 20)));
}

TEST_CASE("A sine's transform is the sine itself, times a bell about its frequency", "[device]") {
  constexpr double amplitude = 3.5, frequency = 0.02, phase = 0.7;
  constexpr int length = 4000;
  std::vector<double> signal(length);
  for (int i = 0; i < length; ++i)
    signal[i] = amplitude * std::cos(full_turn * frequency * i + phase);
  const Morlet wavelet{frequency * GENERATE(0.8, 1.0, 1.1), GENERATE(6.0, 15.0)};
  const double bell =
      std::exp(-std::pow(wavelet.cycles * (frequency / wavelet.frequency - 1), 2) / 2);
  const auto made = morlet_coefficients(signal, {wavelet}, 1 << 16);
  double worst = 0;
  for (int i = 1500; i < length - 1500; ++i) {
    const auto exact = std::polar(amplitude * bell, full_turn * frequency * i + phase);
    worst = std::max(worst, std::abs(made[i] - exact));
  }
  CHECK(worst < 1e-12);  // the rounding of the sine's own phase
}

TEST_CASE("A column has the largest amplitude in its time, with the same bits as on the host",
          "[device]") {
  constexpr int length = 150'001;
  const int columns = GENERATE(40, 5000);
  const std::vector<double> drawn = drawn_matrix(length, 1, 2).entries;
  std::vector<float> signal(drawn.begin(), drawn.end());
  signal[100'003] = 1e5;
  const std::vector<double> frequencies = geometric_frequencies(0.2, 60, 19);
  const std::vector<Morlet> wavelets = morlet_wavelets(200, frequencies, Morlet::usual_cycles);
  Scalogram found = blank_scalogram(length, 200, frequencies, columns, Morlet::usual_cycles);
  Pipeline pipeline(std::array{&test_device()}, 1 << 16, 2);
  wavelet::find_amplitudes(source_at(signal.data(), storage_of<float>(length)), wavelets,
                           wavelet::pass_through(pipeline), found);
  CHECK(found.columns() <= columns);
  CHECK(found.columns() > columns / 2);
  for (std::size_t row = 0; row < wavelets.size(); ++row) {
    const double impulse = 2e5 / (std::sqrt(full_turn) * wavelets[row].width());
    // A peak lies up to σ/3 from the last hop in its column.
    CHECK(found.row(row)[100'003 / found.column_samples] == Approx(impulse).epsilon(0.055));
  }
  const Scalogram on_host = morlet_scalogram(signal, 200, frequencies, columns);
  // OpenCL need not round a square root correctly.
  const double roundings = test_device_info().kind == "opencl" ? 3 : 0;
  CHECK(std::ranges::equal(found.amplitudes, on_host.amplitudes, [&](double a, double b) {
    return std::abs(a - b) <= roundings * epsilon_of(Precision::float32) * b;
  }));
}
