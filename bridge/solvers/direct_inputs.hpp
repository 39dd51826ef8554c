// Trains, tracks and attachments as fortran_bridge/direct.h has them.
#pragma once

#include <optional>
#include <vector>

#include "bridge/solvers/interaction_setup.hpp"
#include "fortran_bridge/direct.h"

namespace viaduct::bridge {

// Each view points into what it was made from.
inline viaduct_reals view(const std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}
inline viaduct_integers view(const std::vector<int>& values) {
  return {values.data(), std::ssize(values)};
}
inline viaduct_sums view(const Sums& sums) {
  return {view(sums.starts), view(sums.unknowns), view(sums.weights)};
}

viaduct_law law_of(const BearingOrDamper& attachment, const BridgeSample& bridge);

/// Masses on springs, where the unknowns are each mass's bounce and pitch.
class DirectTrain {
 public:
  DirectTrain(const Train& train, double load_factor,
              const std::optional<InteractionSetup>& riding);

  [[nodiscard]] viaduct_train view() const;

 private:
  /// Gives the unknown of its bounce. That of its pitch is the next.
  int add_mass(double mass, std::optional<double> inertia = {});
  /// Follows the terms of its compression.
  void end_spring(Spring spring);
  void add_vehicle(const Suspension& own, int first_wheel);

  std::vector<double> positions_, loads_, wheel_masses_, masses_, stiffnesses_, dampings_;
  Sums springs_, seats_;
};

/// A train's constant loads, and its corners on one route. A layer leaves it none.
class DirectAxles {
 public:
  DirectAxles(const Study& study, const BridgeSample& bridge, const Train& train, Route route);

  [[nodiscard]] viaduct_axles view() const;

 private:
  std::vector<double> positions_, loads_, corners_;
};

/// The rails of one route, and their profile.
class DirectWay {
 public:
  DirectWay(const Study& study, const ModalModel& model, Route route, const Profile& profile,
            const std::optional<InteractionSetup>& riding);
  DirectWay(const DirectWay&) = delete;
  DirectWay& operator=(const DirectWay&) = delete;
  ~DirectWay() = default;

  [[nodiscard]] const viaduct_way& view() const { return way_; }

 private:
  std::vector<std::vector<double>> cubics_;
  std::vector<viaduct_rail> rails_;
  std::vector<double> shifts_, shares_, slopes_;
  viaduct_way way_{};
};

}  // namespace viaduct::bridge
