// Servers that a program has started for its own matrices.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "algebra/remote.hpp"

namespace viaduct {

/// Servers that run as a child job of the program `viaduct`, which lies beside this library. The
/// job ends when this object or this process does.
class SpawnedServers {
 public:
  SpawnedServers(const std::string& device, int servers);
  SpawnedServers(const SpawnedServers&) = delete;
  SpawnedServers& operator=(const SpawnedServers&) = delete;
  ~SpawnedServers();

  Algebra& algebra() { return *algebra_; }

 private:
  [[noreturn]] void explain(int wait_status) const;

  Descriptor log_;
  pid_t launcher_ = 0;
  std::optional<RemoteAlgebra> algebra_;
};

}  // namespace viaduct
