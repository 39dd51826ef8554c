// The direct method on one linear deck: hands its crossings to the Fortran integrator.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bridge/decks/sparse_system.hpp"
#include "bridge/model/history.hpp"
#include "bridge/solvers/interaction_setup.hpp"
#include "bridge/solvers/response_recovery.hpp"
#include "fortran_bridge/direct.h"

namespace viaduct::bridge {

viaduct_storage storage_of(const FullModel& model);

/// What the direct method finds of one crossing.
struct DirectCrossing {
  viaduct_journey peaks{};
  std::optional<float> failed_at;  ///< in seconds
  bool yielded = false;            ///< some bilinear bearing has
  std::vector<Extreme> effects;    ///< of the two peaks, and of each effect that the model has

  /// Keeps the worse of each.
  void raise(const BridgeSample& bridge, const DirectCrossing& other);
};

/// A bridge's matrices, factorised for one time step. Its modes take the damping, and give the
/// acceleration. The study and the bridge must outlive it.
class DirectIntegrator {
 public:
  DirectIntegrator(const Study& study, const BridgeSample& bridge, double time_step);
  DirectIntegrator(const DirectIntegrator&) = delete;
  DirectIntegrator& operator=(const DirectIntegrator&) = delete;
  ~DirectIntegrator() = default;

  /// On every route. Any profiles are widened.
  std::vector<DirectCrossing> solve(int train, std::span<const double> speeds_kmh,
                                    Profiles* profiles);

  /// On the route with the largest acceleration: each effect near x, or else where it peaks.
  History history(const Crossing& crossing, std::optional<double> x);

 private:
  /// Takes a speed's number, its journey and that journey's trace.
  using TraceTaker =
      std::function<void(std::size_t, const viaduct_journey&, std::span<const float>)>;

  void cross(const Train& train, Route route, std::span<const double> speeds_kmh,
             const TraceTaker& take, const viaduct_record* record = nullptr);
  [[nodiscard]] int last_step(const Train& train, double speed) const;
  [[nodiscard]] std::size_t trace_width() const;
  [[nodiscard]] Motion motion_of(const viaduct_journey& journey,
                                 std::span<const float> trace) const;
  [[nodiscard]] bool shows_yielding(std::span<const float> trace) const;
  ResponseRecovery& recovery_for(const Train& train);
  void solve_sparse(double factor, std::span<double> loads);

  const Study* study_;
  const BridgeSample* bridge_;
  double time_step_;
  std::vector<Route> routes_;
  Profile profile_;
  std::optional<SparseSystem> sparse_;
  std::optional<ResponseRecovery> recovery_;
  std::unique_ptr<void, void (*)(void*)> fortran_{nullptr, viaduct_close_direct};
};

}  // namespace viaduct::bridge
