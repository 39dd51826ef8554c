// A beam's matrices in band form.
#include "bridge/decks/bands.hpp"

#include <algorithm>

namespace viaduct::bridge {

Bands::Bands(const Mesh& mesh, Scale scale) : unknowns_(mesh.unknowns) {
  for_each_entry(
      mesh, [&](int row, int column, double, double) { width_ = std::max(width_, row - column); });
  stiffness_.resize(static_cast<std::size_t>(width_ + 1) * unknowns_);
  mass_.resize(stiffness_.size());
  for_each_entry(mesh, [&](int row, int column, double stiffness, double mass) {
    const std::size_t at = static_cast<std::size_t>(width_) * column + row;
    stiffness_[at] += scale.stiffness * stiffness;
    mass_[at] += scale.mass * mass;
  });
}

double Bands::frequency(int mode) const {
  const viaduct_bands bands = view();
  return viaduct_band_frequency(&bands, mode);
}

Eigenmodes Bands::lowest(int modes) const {
  Eigenmodes found{std::vector<double>(modes), std::vector<double>(modes * unknowns_)};
  const viaduct_bands bands = view();
  viaduct_band_modes(&bands, modes, found.frequencies.data(), found.vectors.data());
  return found;
}

void Bands::deflect(std::span<double> loads) const {
  const viaduct_bands bands = view();
  viaduct_band_deflect(&bands, static_cast<int>(loads.size()) / unknowns_, loads.data());
}

}  // namespace viaduct::bridge
