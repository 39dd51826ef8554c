// The C face of the Fortran bridge code. Units are SI and matrices are stored by columns.
#pragma once

#include <cstdint>

extern "C" {

/// Stiffnesses, and masses per length. The one in shear may be infinite.
struct viaduct_beam_section {
  double bending, shear, torsion, axial, mass, polar_mass;
};

/// Ten degrees of freedom: deflection, turn, twist and axial shift at the start; a bubble of
/// deflection and one of twist; and the first four again at the end. `shapes` is (power of s,
/// power of y, degree of freedom): the deflection at a share s of the length, y from the axis.
void viaduct_beam_element(const viaduct_beam_section* section, double length, double* stiffness,
                          double* mass, double* shapes);

/// Rigidities, and masses per area. Those in shear may be infinite.
struct viaduct_plate_section {
  double along, across, coupling, twisting, shear_along, shear_across, mass, rotary_mass;
  double strip_mass, strip_from, strip_to;  ///< more mass, between these shares of the width
  double skew;                              ///< the tangent
};

/// 28 degrees of freedom. Of the first 16, number 4 i + j is Hermite's cubic i along the element
/// times cubic j across it, each in the order value and slope at the start, value and slope at the
/// end; the slopes along are the turns of the section. Then come the shear strain along, with the
/// four cubics across at each end, and the shear strain across, at each end's two corners.
/// `shapes` is as above, with a share of the width for y.
void viaduct_plate_element(const viaduct_plate_section* section, double length, double width,
                           double* stiffness, double* mass, double* shapes);

/// Symmetric band matrices, each (0 : width, unknowns): entry (d, j) is that of row j + d.
struct viaduct_bands {
  int unknowns, width;
  const double *stiffness, *mass;
};

/// The circular frequency of one mode, counted from 1.
double viaduct_band_frequency(const viaduct_bands* bands, int mode);

/// The lowest modes, of unit modal mass: `shapes` is (unknowns, modes).
void viaduct_band_modes(const viaduct_bands* bands, int modes, double* frequencies, double* shapes);

/// Replaces each column of loads with the deflections that they cause.
void viaduct_band_deflect(const viaduct_bands* bands, int columns, double* loads);

/// A matrix that is resident on the server under `handle` or, when that is 0, lies at `values`.
struct viaduct_operand {
  std::int64_t handle;
  double* values;
};

/// c = a b + beta c, where a is m by k and b is k by n.
struct viaduct_product {
  std::int64_t m, n, k;
  viaduct_operand a, b, c;
  double beta;
};

/// How Fortran reaches a server. Once one call fails, each later one returns false or handle 0.
struct viaduct_offload {
  void* context;
  std::int64_t threshold;           ///< products with m n k >= threshold^3 go to the server
  std::int64_t resident_threshold;  ///< the same, for matrices that stay there
  bool (*multiply)(void* context, const viaduct_product* product);
  std::int64_t (*reserve)(void* context, std::int64_t count);
  bool (*store)(void* context, std::int64_t handle, const double* values, std::int64_t count);
  bool (*fetch)(void* context, std::int64_t handle, double* values, std::int64_t count);
  bool (*release)(void* context, std::int64_t handle);
  bool (*factorise)(void* context, std::int64_t handle, int order, bool upper, int* pivots);
  bool (*invert)(void* context, std::int64_t handle, int order);
  bool (*exponentiate)(void* context, std::int64_t handle, int order);
};

/// Sends this process's large products through `offload`; null keeps them all local.
void viaduct_set_offload(const viaduct_offload* offload);

/// How a user's routine reaches its case. Texts come with their lengths, and have no final zero.
struct viaduct_case {
  double (*value)(const char* name, int length);
  int (*extent)(const char* name, int length, int dimension);  ///< dimension 0 counts all entries
  void (*fill)(const char* name, int length, int rows, int columns, double* entries);
  void (*path)(const char* name, int length, int room, char* path);
  void (*refuse)(const char* what, int length);  ///< ends the routine for what it did
};

/// Keeps a copy of the hook. Null says that the routine has returned.
void viaduct_set_case(const viaduct_case* hook);
}
