// A beam's matrices in band form, which the Fortran code solves.
#pragma once

#include <span>
#include <vector>

#include "bridge/decks/eigenmodes.hpp"
#include "bridge/decks/mesh.hpp"
#include "fortran_bridge/fortran_bridge.h"

namespace viaduct::bridge {

/// A mesh's stiffness and mass matrices in band storage, for its modes and deflections.
class Bands {
 public:
  explicit Bands(const Mesh& mesh, Scale scale = {1, 1});

  /// Circular, of a mode counted from 1.
  [[nodiscard]] double frequency(int mode) const;
  [[nodiscard]] Eigenmodes lowest(int modes) const;
  void deflect(std::span<double> loads) const;

  /// It points into these bands.
  [[nodiscard]] viaduct_bands view() const {
    return {unknowns_, width_, stiffness_.data(), mass_.data()};
  }

 private:
  int unknowns_, width_ = 0;
  std::vector<double> stiffness_, mass_;
};

}  // namespace viaduct::bridge
