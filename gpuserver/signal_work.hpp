// A server's wavelet transforms, and its searches of chromosomes.
#pragma once

#include <optional>

#include "algebra/pipeline.hpp"
#include "gpuserver/jobs.hpp"
#include "protocol/link.hpp"

namespace viaduct {

/// Its jobs are for one thread. Each ends in a reply.
class SignalWork {
 public:
  SignalWork(Link link, Device& device, bool is_gpu)
      : link_(link), device_(&device), is_gpu_(is_gpu) {}

  /// Receives the request. Empty if it is not one of ours.
  Job accept(const Arrival& arrival);

 private:
  Job accept_tile(const Arrival& arrival);

  Link link_;
  Device* device_;
  bool is_gpu_;
  std::optional<Pipeline> pipeline_;
};

}  // namespace viaduct
