// The order of product from which a server beats the local BLAS, found by measuring.
#include "worker/threshold.hpp"

#include <cmath>
#include <vector>

#include "base/stopwatch.hpp"
#include "compute/host_stream.hpp"

namespace viaduct::bridge {
namespace {

constexpr int smallest_order = 64;
// A server must win clearly, or noise would decide between equals.
constexpr double winning_ratio = 0.7;
// The next order would take eight times as long, which is too long to spend on measuring.
constexpr double longest_seconds = 0.02;

}  // namespace

ProductTimes time_product(ServerClient& server, int order) {
  constexpr int tries = 3;
  const ProductShape shape{order, order, order};
  std::vector<double> a(shape.m * shape.k, 1);
  std::vector<double> c(a.size());
  ProductTimes times;
  const View own(a.data(), {order, order});
  times.local = best_seconds(tries, [&] {
    HostStream().multiply(1, own, own, 0, {c.data(), own});
  });

  const Operand sent{travelling, a.data()};
  times.travelling = best_seconds(tries, [&] {
    server.multiply(shape, sent, sent, {travelling, c.data()});
  });

  const Operand factor{server.reserve(std::ssize(a))};
  const Operand product{server.reserve(std::ssize(c))};
  server.store(factor.handle, a);
  times.resident = best_seconds(tries, [&] {
    server.multiply(shape, factor, factor, product);
    server.fetch(product.handle, std::span(c).first(1));
  });
  server.release(factor.handle);
  server.release(product.handle);
  return times;
}

std::optional<Thresholds> find_thresholds(const std::function<ProductTimes(int order)>& time,
                                          int largest_order, int clients) {
  std::optional<Thresholds> found;
  for (int order = smallest_order; order <= largest_order; order *= 2) {
    const ProductTimes times = time(order);
    const double gain = winning_ratio * times.local - times.resident;
    const double moving = clients * (times.travelling - times.resident);
    if (gain > 0) {
      // The gain grows as n^3 and the cost of moving as n^2, which tells where they will meet.
      found = {std::llround(order * std::max(1.0, moving / gain)), found ? found->resident : order};
    } else {
      found.reset();
    }
    if ((found && gain > moving) || times.local > longest_seconds) break;
  }
  return found;
}

}  // namespace viaduct::bridge
