// The damping that the soil under the footings gives each mode.
//
// A material damps a mode by its share of the strain energy. A dashpot does more: it holds its
// footing back, and so couples the modes. Two modes that share the deck's motion then act as one,
// which resonates far higher than their shares of the dashpot suggest. So each mode gets no more
// damping than lets it resonate as high as the coupled system does under the same pattern of load.
#include "bridge/decks/soil_damping.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "bridge/decks/girder_modes.hpp"

// NOLINTNEXTLINE(*-identifier-naming)
extern "C" void zgesv_(const int* n, const int* columns, std::complex<double>* a,
                       const int* leading, int* pivots, std::complex<double>* b,
                       const int* leading_of_b, int* status);

namespace viaduct::bridge {
namespace {

using Complex = std::complex<double>;

/// The modes' steady response at one circular frequency, with the dashpots between them.
class CoupledModes {
 public:
  CoupledModes(const Structure& structure, const Mesh& mesh, const Eigenmodes& modes,
               std::span<const double> material_ratios)
      : mesh_(&mesh),
        modes_(&modes),
        ratios_(material_ratios),
        patterns_(mass_in_modes(mesh, {0, structure.length()}, modes)) {}

  /// A mode's pattern of load is the deck's inertia in it. This is the part that acts on itself.
  [[nodiscard]] double own_share(std::size_t mode) const {
    return patterns_[mode * (modes_->count() + 1)];
  }

  /// For each mode, the acceleration in its own pattern under a unit load of that pattern.
  [[nodiscard]] std::vector<double> accelerations(double frequency) const {
    const auto n = static_cast<int>(modes_->count());
    std::vector<Complex> matrix = dynamic_stiffness(frequency);
    std::vector<Complex> moves(patterns_.begin(), patterns_.end());
    std::vector<int> pivots(n);
    int status = 0;
    zgesv_(&n, &n, matrix.data(), &n, pivots.data(), moves.data(), &n, &status);
    std::vector<double> sizes(n, HUGE_VAL);
    for (std::size_t m = 0, at = 0; status == 0 && m < sizes.size(); ++m) {
      Complex sum;
      for (const std::size_t end = at + n; at < end; ++at) sum += patterns_[at] * moves[at];
      sizes[m] = frequency * frequency * std::abs(sum);
    }
    return sizes;
  }

 private:
  // What the modes lack of a spring's flexibility lies in series with its dashpot.
  [[nodiscard]] std::vector<Complex> dynamic_stiffness(double frequency) const {
    const std::size_t n = modes_->count();
    const std::vector<double>& own = modes_->frequencies;
    std::vector<Complex> matrix(n * n);
    for (std::size_t m = 0; m < n; ++m)
      matrix[m * (n + 1)] = {own[m] * own[m] - frequency * frequency,
                             2 * ratios_[m] * own[m] * frequency};
    std::vector<double> moves(n);
    for (const SoilUnknown& soil : mesh_->soil) {
      if (soil.spring.dashpot == 0) continue;
      double lacking = 1 / soil.spring.stiffness;
      for (std::size_t m = 0; m < n; ++m) {
        moves[m] = modes_->vector(m)[soil.unknown];
        lacking -= std::pow(moves[m] / own[m], 2);
      }
      const Complex impedance =
          1.0 / Complex(std::max(lacking, 0.0), -1 / (frequency * soil.spring.dashpot));
      for (auto entry = matrix.begin(); const double column : moves) {
        for (const double row : moves) *entry++ += impedance * (row * column);
      }
    }
    return matrix;
  }

  const Mesh* mesh_;
  const Eigenmodes* modes_;
  std::span<const double> ratios_;
  std::vector<double> patterns_;
};

/// The ratio at which each mode alone resonates as high as the coupled system. A footing that is
/// held back raises the frequencies, so a mode stands for the peaks above it and just below it.
std::vector<double> matching_ratios(const CoupledModes& system,
                                    std::span<const double> frequencies) {
  constexpr double below = 0.9, above = 2, step = 1.004;
  std::vector<double> peaks(frequencies.size());
  const int steps = static_cast<int>(
      std::log(above * frequencies.back() / (below * frequencies.front())) / std::log(step));
  for (int i = 0; i <= steps; ++i) {
    const double frequency = below * frequencies.front() * std::pow(step, i);
    for (std::size_t m = 0; const double size : system.accelerations(frequency)) {
      if (frequency >= below * frequencies[m]) peaks[m] = std::max(peaks[m], size);
      ++m;
    }
  }
  for (std::size_t m = 0; m < peaks.size(); ++m)
    peaks[m] = peaks[m] > 0 ? std::pow(system.own_share(m), 2) / (2 * peaks[m]) : 0;
  return peaks;
}

}  // namespace

// Where a footing moves little, its dashpot c beside its spring k adds η/2 of that spring's share,
// over 1 + η², with η = ωc/k. No mode gets more than that either.
std::vector<double> extra_damping_of(const Structure& structure, const Mesh& mesh,
                                     const Eigenmodes& modes) {
  std::vector<double> ratios(modes.count(), structure.extra_damping);
  std::vector<double> radiated(modes.count());
  for (std::size_t m = 0; m < modes.count(); ++m) {
    const double frequency = modes.frequencies[m];
    for (const auto& [unknown, spring, extra_damping] : mesh.soil) {
      const double share = spring.stiffness * std::pow(modes.vector(m)[unknown] / frequency, 2);
      const double eta = frequency * spring.dashpot / spring.stiffness;
      ratios[m] += share * (extra_damping - structure.extra_damping);
      radiated[m] += share * eta / 2 / (1 + eta * eta);
    }
  }
  if (std::ranges::max(radiated) == 0) return ratios;
  std::vector<double> of_materials = ratios;
  for (double& ratio : of_materials) ratio += structure.least_damping;
  const std::vector<double> matching =
      matching_ratios(CoupledModes(structure, mesh, modes, of_materials), modes.frequencies);
  for (std::size_t m = 0; m < modes.count(); ++m)
    ratios[m] += std::clamp(matching[m] - of_materials[m], 0.0, radiated[m]);
  return ratios;
}

}  // namespace viaduct::bridge
