// The order of product from which a server beats the local BLAS, found by measuring.
#pragma once

#include <functional>
#include <optional>

#include "bridge/parallel/messages.hpp"
#include "protocol/server_client.hpp"

namespace viaduct::bridge {

/// Seconds for one square product. Travelling includes moving all three matrices.
struct ProductTimes {
  double local = 0, travelling = 0, resident = 0;
};

ProductTimes time_product(ServerClient& server, int order);

/// Times doubling orders, up to the largest that is needed. Absent if the server never wins.
/// It moves one product's matrices at a time, so each of its busy clients waits for the others'.
std::optional<Thresholds> find_thresholds(const std::function<ProductTimes(int order)>& time,
                                          int largest_order, int clients = 1);

}  // namespace viaduct::bridge
