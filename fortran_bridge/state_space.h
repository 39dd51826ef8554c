// The C face of the state_space method.
#pragma once

#include "fortran_bridge/direct.h"
#include "fortran_bridge/fortran_bridge.h"

extern "C" {

struct viaduct_deck {
  viaduct_bands bands;
  viaduct_sums points;  ///< their deflections
  int way_count;
  const viaduct_way* ways;
};

struct viaduct_crossing {
  viaduct_axles train;
  int way;
  double speed;
  int steps;
};

struct viaduct_integration {
  double time_step;
  double damping_ratio;
  int modes;  ///< that have this damping, and whose acceleration is reported
  void (*exponentiate)(int order, double* matrix);  ///< in its place, where no server does
};

/// The peaks of each crossing, from all degrees of freedom. Crossings come longest first.
/// Returns false when a product failed on its server.
bool viaduct_solve_state_space(const viaduct_deck* deck, const viaduct_integration* integration,
                               int count, const viaduct_crossing* crossings, double* displacements,
                               double* accelerations);
}
