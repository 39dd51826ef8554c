// The C face of the direct method. Units are SI, numbers count from 0, and all counts downwards.
#pragma once

#include <cstdint>

extern "C" {

struct viaduct_reals {
  const double* values;
  std::int64_t count;
};

struct viaduct_integers {
  const int* values;
  std::int64_t count;
};

/// The lower triangle of a symmetric matrix.
struct viaduct_entries {
  viaduct_integers rows, columns;
  viaduct_reals values;
};

/// Sum i has the terms from starts[i] up to starts[i + 1].
struct viaduct_sums {
  viaduct_integers starts, unknowns;
  viaduct_reals weights;
};

enum class viaduct_storage : int { band, sparse, dense };

/// Replaces columns of loads with the solutions of (mass + factor stiffness) x = load. The factor
/// is the same in every call.
using viaduct_sparse_solver = void (*)(void* context, double factor, int columns, double* loads);

enum class viaduct_law_kind : int { slider, viscous, tuned_mass };

/// The force with which an attachment resists its stroke.
struct viaduct_law {
  viaduct_law_kind kind;
  double stiffness;  ///< a slider's or a viscous damper's is in series, and the latter's may be 0
  double damping;    ///< a viscous damper's force is this times its speed to the exponent
  double exponent, mass;
  double slip_force;
  double built_in;  ///< the part of a slider's stiffness that the deck's matrix has already
};

struct viaduct_full_deck {
  int unknowns;
  viaduct_entries stiffness, mass;
  viaduct_storage storage;
  viaduct_sparse_solver solve;
  void* context;
  viaduct_reals frequencies, damping_ratios;  ///< of the kept modes
  viaduct_reals shapes;                       ///< (unknowns, modes), of unit modal mass
  viaduct_sums points, strokes;
  const viaduct_law* laws;  ///< one for each stroke
  double time_step;
  int iterations;  ///< the most in a step
};

/// Between two breaks, a rail's deflection is a sum of terms: an unknown times a cubic.
struct viaduct_rail {
  viaduct_reals breaks;
  viaduct_integers unknowns;  ///< (terms, pieces); -1 for none
  viaduct_reals cubics;       ///< (power of s, terms, pieces)
};

struct viaduct_way {
  int rail_count;
  const viaduct_rail* rails;
  viaduct_reals shifts, shares;                   ///< of an axle's load on each rail
  double entry, direction;                        ///< the x where a train enters, and 1 or -1
  double layer_mass, bed_stiffness, bed_damping;  ///< 0 with no layer
  viaduct_reals slopes;                           ///< as a Profile's, like the next two
  double origin, spacing;
};

/// Its unknowns are those of its masses, and then its wheels. With no masses, loads are constant.
struct viaduct_train {
  viaduct_reals positions, loads, wheel_masses;
  viaduct_reals masses;
  viaduct_sums springs;  ///< how far each is compressed
  viaduct_reals stiffnesses, dampings;
  viaduct_sums seats;  ///< where comfort is read
};

/// A train as constant loads.
struct viaduct_axles {
  viaduct_reals positions, loads;
  viaduct_reals corners;  ///< how far it has travelled each time that an axle enters or leaves
};

/// One crossing. Step 0 is the first axle's entry, and peaks count from there.
struct viaduct_journey {
  double speed;
  int first_step, last_step;
  /// Room for a row in each step from 0: each kept mode's coordinate, and then the force of each
  /// attachment beyond what the deck's matrix gives.
  float* trace;
  // Results:
  double displacement, acceleration, body_acceleration, unloading;
  int displacement_point, acceleration_point;
  int failed_step;  ///< past the last if it converged
};

/// A row for each step from 0: the displacement at one point and the acceleration at another; the
/// largest body acceleration and wheel unloading; the axles' work, the deck's energy and what its
/// damping and attachments have absorbed; and then each attachment's stroke and force.
struct viaduct_record {
  int displacement_point, acceleration_point;
  double* rows;
};

/// Factorises the deck, which is copied. Null if it is free to move.
void* viaduct_open_direct(const viaduct_full_deck* deck);
void viaduct_close_direct(void* solver);

/// The journeys advance together. A record, if there is one, is the first's. Returns false when a
/// product failed on its server.
bool viaduct_cross_direct(void* solver, const viaduct_way* way, const viaduct_train* train,
                          const viaduct_axles* at_rest, int count, viaduct_journey* journeys,
                          const viaduct_record* record);
}
