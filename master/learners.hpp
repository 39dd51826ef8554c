// Where a network is trained: on the pool's servers, or for want of those on the master's device.
#pragma once

#include <memory>

#include "master/case_run.hpp"
#include "neural/learner.hpp"

namespace viaduct {

/// How many servers or cores train a network: all, or only one, which is faster for a tiny network
/// and rounds the same however many there are.
enum class DeviceCount { all, one };

/// A learner, and the description of the device that it runs on.
struct PlacedLearner {
  std::unique_ptr<Learner> learner;
  DeviceInfo device;
};

PlacedLearner open_learner(const TrainingProblem& problem, const CaseRun& run,
                           DeviceCount device_count);

}  // namespace viaduct
