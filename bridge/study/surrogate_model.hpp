// A network that a user can query, fitted to the simulations of a search by a surrogate.
#pragma once

#include <functional>
#include <optional>

#include "bridge/model/study.hpp"
#include "neural/regression.hpp"
#include "neural/table_coding.hpp"

namespace viaduct::bridge {

/// The utilisation as a function of a study's random inputs. The search's own network will not do
/// for that, since it reads the standard normal variables behind those inputs.
struct SurrogateModel {
  TableCoding coding;
  Regression network;          ///< from the coded inputs to the utilisation's logarithm
  std::vector<double> powers;  ///< of the checks' utilisations, if there are several
  std::int64_t training_samples = 0, unseen_samples = 0;
  /// Relative, on the unseen samples: the root mean square, and the largest.
  double error = 0, largest_error = 0;
  std::int64_t missed_failures = 0, unseen_failures = 0;
};

/// A trial, and the utilisation that its simulation gave.
struct Simulation {
  Normals normals;
  float utilisation = 0;
};

/// Answers as `state` does, and adds its possible trials to `simulations`, up to one batch.
LimitState recorded(LimitState state, std::vector<Simulation>& simulations);

using NetworkFitter =
    std::function<Regression(const ValueRows& points, const std::vector<double>& values)>;

/// Holds out every fifth simulation. None if there are too few.
std::optional<SurrogateModel> fit_surrogate_model(const Study& study,
                                                  std::span<const Simulation> simulations,
                                                  std::vector<double> powers,
                                                  const NetworkFitter& fit);

}  // namespace viaduct::bridge
