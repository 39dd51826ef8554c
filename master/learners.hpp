// Where a network is trained: on the crew's servers, or for want of those on the master's device.
#pragma once

#include <memory>

#include "master/case_run.hpp"
#include "network/learner.hpp"

namespace viaduct {

/// All servers or cores, or only one, which is faster for a tiny network and rounds the same
/// however many there are.
enum class Hands { all, one };

struct PlacedLearner {
  std::unique_ptr<Learner> learner;
  DeviceInfo device;
};

PlacedLearner open_learner(const Lesson& lesson, const CaseRun& run, Hands hands);

}  // namespace viaduct
