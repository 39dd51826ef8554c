// The state_space method: hands each bridge's crossings to the Fortran solver.
#pragma once

#include <span>
#include <stdexcept>

#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/peaks.hpp"

namespace viaduct::bridge {

/// A product failed on its server. The owner of the offload hook has the cause.
class OffloadFailure : public std::runtime_error {
 public:
  OffloadFailure() : std::runtime_error("a product failed on its server") {}
};

/// The peaks go by train, and then by speed.
Peaks solve_state_space(const Study& study, const BridgeSample& sample,
                        std::span<const Train> trains, std::span<const double> speeds_kmh);

/// The order of the largest matrices that the solver multiplies for this bridge.
int state_space_order(const BridgeSample& bridge);

}  // namespace viaduct::bridge
