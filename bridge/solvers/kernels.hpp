// Where crossings are run: here, or on a server.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "bridge/solvers/full_crossings.hpp"
#include "compute/host.hpp"

namespace viaduct::bridge {

using Sweeper = std::function<void(const Sweep&, std::span<float> peaks)>;
using Rider = std::function<void(const InteractionBatch&, std::span<float> peaks)>;

/// The functions that run sweeps and vehicle-bridge interaction, on the host or on a server.
struct Kernels {
  Sweeper sweep = host_sweep;
  Rider ride = host_ride;
  FullSolver in_full{};  ///< if other processes solve the crossings of a method on the full model
};

/// One bridge at one speed, and the place of its peaks.
struct Lane {
  std::uint32_t sample, index;
  double speed_kmh;
};

}  // namespace viaduct::bridge
