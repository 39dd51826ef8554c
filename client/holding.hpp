// The devices of one client, in its own process or on servers.
#pragma once

#include <dlfcn.h>

#include <mutex>
#include <optional>

#include "algebra/local.hpp"
#include "base/names.hpp"
#include "client/spawned.hpp"

namespace viaduct {

/// MATLAB's BLAS has the names of ours but wider integers, and its C++ library is too old for the
/// device modules. So nothing is computed in its process.
inline bool is_inside_matlab() { return dlopen("libmx.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr; }

/// One client's devices and the numbering of its matrices. The client's threads take turns.
class Holding {
 public:
  Holding(std::string_view device, int servers) {
    constexpr std::array<std::string_view, 4> kinds{"auto", "cuda", "opencl", "cpu"};
    device_ = kinds.at(named<std::size_t>(device, kinds, "device"));
    if (servers < 0) throw InputError("there cannot be {} servers; 0 is for none", servers);
    if (servers > 0 || is_inside_matlab()) servers_.emplace(device_, std::max(servers, 1));
    std::ignore = algebra();
  }

  [[nodiscard]] std::unique_lock<std::mutex> turn() {
    if (getpid() != owner_) throw InputError("these devices are the parent process's; open others");
    return std::unique_lock(mutex_);
  }
  MatrixId new_id() { return ++last_id_; }
  [[nodiscard]] bool has_servers() const { return servers_.has_value(); }
  Algebra& algebra() { return servers_ ? servers_->algebra() : local(); }

  LocalAlgebra& local() {
    if (closed_) throw InputError("the devices have been closed, and their matrices are gone");
    return local_ ? *local_ : local_.emplace(device_);
  }

  void close() {
    closed_ = true;
    servers_.reset();
    local_.reset();
  }

 private:
  std::string device_;
  pid_t owner_ = getpid();
  std::mutex mutex_;
  MatrixId last_id_ = 0;
  bool closed_ = false;
  std::optional<LocalAlgebra> local_;
  std::optional<SpawnedServers> servers_;
};

}  // namespace viaduct
