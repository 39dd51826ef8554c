// Connects the Fortran code's large products to a server.
#pragma once

#include <cstdint>
#include <exception>
#include <mutex>

#include "bridge/parallel/messages.hpp"
#include "fortran_bridge/fortran_bridge.h"
#include "protocol/server_client.hpp"

namespace viaduct::bridge {

/// A hook that sends the Fortran code's large products to a server.
/// While it lives, products that reach the thresholds go to the server.
class Offload {
 public:
  Offload(ServerClient& server, Thresholds thresholds);
  Offload(const Offload&) = delete;
  Offload& operator=(const Offload&) = delete;
  ~Offload();

  [[nodiscard]] std::int64_t products() const { return products_; }
  [[nodiscard]] std::int64_t factorisations() const { return factorisations_; }

  /// No exception may pass through Fortran, so the first one is kept for this.
  void rethrow_failure() const;

 private:
  template <class Call>
  static bool guarded(void* context, const Call& call) noexcept;

  ServerClient* server_;
  viaduct_offload hook_;
  std::mutex turn_;  // a user's routine may have threads
  std::int64_t products_ = 0, factorisations_ = 0;
  std::exception_ptr failure_;
};

}  // namespace viaduct::bridge
