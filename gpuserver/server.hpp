// The server: one device that answers many ranks.
#pragma once

#include "compute/device.hpp"
#include "gpuserver/jobs.hpp"
#include "protocol/link.hpp"

namespace viaduct {

/// An application's part in a server. It receives a request of its own and returns the job, which
/// ends in a reply. For any other request it returns an empty one. All jobs run on one thread.
using RequestHandler = std::function<Job(const Arrival&)>;
using MakeHandler = RequestHandler (*)(const Link& link, Device& device, bool is_gpu);

/// Answers requests until `clients` ranks have sent Close. A request that fails is answered with
/// the failure, and the server goes on.
void serve(const Link& link, Device& device, bool is_gpu, int clients,
           std::span<const MakeHandler> handlers = {});

}  // namespace viaduct
