// A server's part in a network that all of them run together.
#pragma once

#include <memory>

#include "gpuserver/jobs.hpp"
#include "protocol/link.hpp"
#include "protocol/network_messages.hpp"

namespace viaduct {

/// The handler of a server's requests for a network. Its jobs are for one thread, in their order.
class NetworkWork {
 public:
  explicit NetworkWork(Link link) : link_(link) {}

  /// Receives the request. Empty if it is not one of ours.
  Job accept(const Arrival& arrival);
  /// Drops the network.
  Job adjourn();

 private:
  TrainingReply answer(const LoadNetwork& load_network);
  TrainingReply answer(const TrainingRequest& training_request);

  Link link_;
  std::unique_ptr<Learner> learner_;
  bool is_first_ = false;
};

}  // namespace viaduct
