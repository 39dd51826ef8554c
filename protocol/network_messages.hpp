// What the master asks of the servers that run a network together.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/device.hpp"
#include "network/learner.hpp"
#include "protocol/tags.hpp"

namespace viaduct {

/// These ranks hold the network, each on its device, until the case is closed.
struct Enrol {
  static constexpr Tag tag = Tag::enrol;
  std::vector<int> ranks;
  std::vector<DeviceInfo> devices;
  Lesson lesson;

  void serialize(auto& archive) { archive(ranks, devices, lesson); }
};

/// One of a Learner's calls, to all of them.
struct Drill {
  static constexpr Tag tag = Tag::drill;
  enum class Call { store_examples, restore, model, state, run, time_step };

  Call call = Call::run;
  Stint stint;
  std::size_t first_byte = 0;
  std::string examples;
  std::vector<float> state;

  void serialize(auto& archive) { archive(call, stint, first_byte, examples, state); }
};

/// The answer to both. All would say the same, so only the first fills in more than a refusal.
struct Drilled {
  static constexpr Tag tag = Tag::drilled;
  std::string refusal;
  StintDone done;
  std::vector<float> state;
  std::vector<StepTime> times;

  void serialize(auto& archive) { archive(refusal, done, state, times); }
};

}  // namespace viaduct
