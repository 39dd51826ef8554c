// Servers as a team, over MPI.
#pragma once

#include <memory>
#include <span>

#include "algebra/team.hpp"
#include "protocol/link.hpp"

namespace viaduct {

/// Those ranks alone must ask, and all of them.
std::unique_ptr<Team> team_of(const Link& link, std::span<const int> ranks);

}  // namespace viaduct
