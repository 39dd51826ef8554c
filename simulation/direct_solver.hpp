// The direct method: hands one bridge's crossings to the Fortran integrator.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "decks/sparse_system.hpp"
#include "fortran_bridge/direct.h"
#include "railway/history.hpp"
#include "simulation/peaks.hpp"
#include "simulation/riding.hpp"

namespace viaduct {

/// One for all crossings of a bridge, which then share one factorisation. Too many steps, or too
/// short a profile, is an InputError.
double direct_time_step(const Study& study, const Dynamics& bridge);

viaduct_storage storage_of(const FullModel& model);

/// Its arguments must outlive it.
class DirectSolver {
 public:
  DirectSolver(const Study& study, const Dynamics& bridge);
  DirectSolver(const DirectSolver&) = delete;
  DirectSolver& operator=(const DirectSolver&) = delete;
  ~DirectSolver() = default;

  /// At every speed of the study, from this cell on, in the sample's column of the peaks.
  void solve(const Train& train, std::size_t first_cell, std::size_t column, Peaks& peaks);
  /// On the route with the largest acceleration: each effect near x, or else where it peaks.
  History history(const Crossing& crossing, std::optional<double> x = {});

 private:
  std::vector<viaduct_journey> cross(const Train& train, Route route,
                                     std::span<const double> speeds_kmh,
                                     const viaduct_record* record = nullptr);
  [[nodiscard]] int last_step(const Train& train, double speed) const;
  void solve_sparse(double factor, std::span<double> loads);

  const Study* study_;
  const Dynamics* bridge_;
  double time_step_;
  Profile profile_;
  std::optional<SparseSystem> sparse_;
  std::unique_ptr<void, void (*)(void*)> fortran_{nullptr, viaduct_close_direct};
};

}  // namespace viaduct
