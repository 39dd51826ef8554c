// The master's side of a network that servers run together.
#pragma once

#include <memory>

#include "protocol/link.hpp"
#include "protocol/network_messages.hpp"

namespace viaduct {

/// A server's refusal is an InputError.
std::unique_ptr<Learner> learner_on_servers(Link link, const LoadNetwork& load_network);

}  // namespace viaduct
