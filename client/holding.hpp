// The devices of one client, in its own process or on servers.
#pragma once

#include <dlfcn.h>

#include <cmath>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "algebra/local.hpp"
#include "algebra/streamed.hpp"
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
    if (running_kernel_ == this)
      throw InputError("a kernel cannot use the devices that it runs on; do that after the stream");
    return std::unique_lock(mutex_);
  }

  /// Marks this thread while it runs a user's kernel, which would wait for its turn for ever.
  void run_kernel(const std::function<void()>& kernel) const {
    const Holding* outer = std::exchange(running_kernel_, this);
    kernel();
    running_kernel_ = outer;
  }

  void set_streaming(const Streaming& chosen) {
    const double size = chosen.chunk_mib.value_or(1);
    if (std::isnan(size) || size < Streaming::least_chunk_mib || size > Streaming::most_chunk_mib) {
      throw InputError("a chunk must have {} to {} MiB, not {}", Streaming::least_chunk_mib,
                       Streaming::most_chunk_mib, size);
    }
    if (const int count = chosen.streams.value_or(1); count < 1 || count > Streaming::most_streams)
      throw InputError("there must be 1 to {} streams, not {}", Streaming::most_streams, count);
    own_algebra("chunks and streams").set_streaming(chosen);
    always_streams_ = chosen.is_chosen();
  }

  /// Whether the command's arrays go through this process's pipeline even if they would fit.
  [[nodiscard]] bool streams(const Command& command) const {
    if (servers_) return false;
    return always_streams_ ? can_stream(command) : command.operation == Operation::dot;
  }

  /// For what only this process's own devices can do.
  LocalAlgebra& own_algebra(std::string_view purpose) {
    if (!servers_) return local();
    throw InputError("{} are for the devices of your own process; open them with no servers",
                     purpose);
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
  static inline thread_local const Holding* running_kernel_ = nullptr;

  std::string device_;
  pid_t owner_ = getpid();
  std::mutex mutex_;
  MatrixId last_id_ = 0;
  bool closed_ = false, always_streams_ = false;
  std::optional<LocalAlgebra> local_;
  std::optional<SpawnedServers> servers_;
};

}  // namespace viaduct
