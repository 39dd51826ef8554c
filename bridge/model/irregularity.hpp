// The unevenness of a track: measured, or drawn from a spectrum.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace viaduct::bridge {

/// A rail's downward slope, as a quadratic B-spline that repeats after a power of two of cells.
/// Cell i starts at origin + i spacing, and has the coefficients i, i + 1 and i + 2.
struct Profile {
  double origin = 0, spacing = 0;
  std::vector<float> slopes;  ///< empty for a smooth track

  [[nodiscard]] std::size_t cells() const { return slopes.size() - 2; }
  /// Upwards, at the starts of so many cells, from a mean of zero.
  [[nodiscard]] std::vector<double> levels(std::int64_t first, std::size_t count) const;

  void serialize(auto& archive) { archive(origin, spacing, slopes); }
};

/// A measured profile's first slope goes on for so many metres before its first point. A train that
/// runs against x reaches them only after it has left the deck.
constexpr double profile_run_out = 200;

/// Through levels, which count upwards, at two or more rising x. Points up to 2 m apart in equal
/// steps get a smooth curve. Others are joined by straight lines, whose corners are rounded. The
/// cells are short enough for every feature, and one too fine for that is an InputError.
Profile profile_through(std::span<const double> x, std::span<const double> levels);

constexpr std::array<std::string_view, 8> spectrum_names{
    "german_low", "german_high", "FRA1", "FRA2", "FRA3", "FRA4", "FRA5", "FRA6"};

/// A power spectral density of track irregularity, between two wavelengths.
struct Irregularity {
  int spectrum = 0;                          ///< among the names
  double shortest = 1.524, longest = 304.8;  ///< wavelengths

  /// One-sided, in m^2 / (rad/m), at a wave number in rad/m.
  [[nodiscard]] double density(double wave_number) const;
  /// That of the profiles drawn from it.
  [[nodiscard]] double spacing() const;

  void serialize(auto& archive) { archive(spectrum, shortest, longest); }
};

/// Sums of cosines with the spectrum's amplitudes and random phases (Shinozuka and Jan).
class ProfileDrawer {
 public:
  explicit ProfileDrawer(const Irregularity& irregularity);

  [[nodiscard]] std::size_t cells() const { return cells_; }
  /// Of a profile's coefficients, in each harmonic from 0, over the root of 2.
  [[nodiscard]] const std::vector<float>& amplitudes() const { return amplitudes_; }
  /// One for each, in 256ths of a turn. These and the profile depend on their arguments alone.
  [[nodiscard]] std::vector<std::uint8_t> phases(std::uint64_t seed, std::int64_t sample) const;
  [[nodiscard]] Profile draw(std::uint64_t seed, std::int64_t sample) const;

 private:
  double spacing_;
  std::size_t cells_;
  std::vector<float> amplitudes_;
};

}  // namespace viaduct::bridge
