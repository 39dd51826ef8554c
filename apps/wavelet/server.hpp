// Wavelet transforms on servers: the master's side of a tile's journey, and the server's.
#pragma once

#include "apps/wavelet/pass.hpp"
#include "gpuserver/server.hpp"
#include "master/rank_pool.hpp"

namespace viaduct::wavelet {

/// Each tile goes to the next free server.
Pass pass_to_servers(RankPool& pool);

RequestHandler request_handler(const Link& link, Device& device, bool is_gpu);

}  // namespace viaduct::wavelet
