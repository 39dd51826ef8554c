// What the master asks of the servers that run a network together.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/device.hpp"
#include "neural/learner.hpp"
#include "protocol/tags.hpp"

namespace viaduct {

/// The request that these ranks hold a network, each on its device, until the case is closed.
struct LoadNetwork {
  static constexpr Tag tag = Tag::load_network;
  std::vector<int> ranks;
  std::vector<DeviceInfo> devices;
  TrainingProblem problem;

  void serialize(auto& archive) { archive(ranks, devices, problem); }
};

/// One of a Learner's calls, as a message to all the servers that hold the network.
struct TrainingRequest {
  static constexpr Tag tag = Tag::training_request;
  enum class Call { store_examples, restore, model, state, run, time_step };

  Call call = Call::run;
  BatchRange batch_range;
  std::size_t first_byte = 0;
  std::string examples;
  std::vector<float> state;

  void serialize(auto& archive) { archive(call, batch_range, first_byte, examples, state); }
};

/// The answer to LoadNetwork and TrainingRequest. All servers would say the same, so only the first
/// fills in more than a refusal.
struct TrainingReply {
  static constexpr Tag tag = Tag::training_reply;
  std::string refusal;
  BatchesDone done;
  std::vector<float> state;
  std::vector<StepTime> times;

  void serialize(auto& archive) { archive(refusal, done, state, times); }
};

}  // namespace viaduct
