// What every rank does before it has its role.
#pragma once

#include "protocol/heartbeat.hpp"
#include "protocol/pool_messages.hpp"
#include "protocol/world.hpp"

namespace viaduct {

/// Tells MPI's and NCCL's transports, through the environment, to listen only on this host.
void keep_to_loopback();

/// Where this process finds itself.
RankInfo own_rank_info();

/// This host's devices of a kind.
ProbeResult probe_this_host(const ProbeRequest& request);

/// Greets the master, answers its questions, and takes the role that it is given.
Assignment receive_role(const Link& link);

/// Ends the job if the rank before this one falls silent. Every rank must ask.
Heartbeat watch_neighbour(const World& world, const Assignment& assignment);

/// Ends the job, which the launcher may then start again.
[[noreturn]] void give_up(const std::string& reason);

}  // namespace viaduct
