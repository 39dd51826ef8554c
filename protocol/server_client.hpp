// The client's side of each conversation with a server.
#pragma once

#include <cstdint>
#include <span>

#include "protocol/link.hpp"
#include "protocol/server_messages.hpp"

namespace viaduct {

/// A resident matrix or, when the handle is `travelling`, the one at `values`.
struct Operand {
  Handle handle = travelling;
  double* values = nullptr;
};

/// A client's proxy for one server. A call that needs no answer returns at once. If it then fails
/// on the server, the next call that waits for a result throws.
class ServerClient {
 public:
  ServerClient(Link link, int server) : link_(link), server_(server) {}

  void multiply(ProductShape shape, Operand a, Operand b, Operand c, double beta = 0) const;
  Handle reserve(std::int64_t count);
  void store(Handle handle, std::span<const double> values) const;
  void fetch(Handle handle, std::span<double> values) const;
  void release(Handle handle) const;
  /// Also clears a failure that has not been reported yet.
  void release_all() const { release(travelling); }
  /// There is room for the status after the pivots.
  void factorise(Handle handle, bool upper, std::span<int> pivots) const;
  void invert(Handle handle, int order) const;
  void exponentiate(Handle handle, int order) const;
  void sweep(const Sweep& sweep, std::span<float> peaks) const;
  void ride(const InteractionBatch& ride, std::span<float> peaks) const;
  void close() const;

 private:
  Link link_;
  int server_;
  Handle last_handle_ = travelling;
};

}  // namespace viaduct
