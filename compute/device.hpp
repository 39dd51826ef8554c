// What a processor must do to serve: dense algebra, and crossings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compute/ride.hpp"
#include "compute/stream.hpp"
#include "compute/sweep.hpp"

namespace viaduct {

/// The description of a device that has been found: its kind, its name and what it can do.
struct DeviceInfo {
  std::string kind;  ///< "cuda", "opencl" or "cpu"
  std::string name;
  bool is_gpu = false;
  int index = 0;  ///< among the devices of its kind
  bool has_doubles = true;
  std::string obstacle{};  ///< why it can do no work at all, in words that follow its name
  std::string uuid{};      ///< a GPU's, if its driver tells it

  void serialize(auto& archive) { archive(kind, name, is_gpu, index, has_doubles, obstacle, uuid); }
};

/// The dimensions of C = A B: C is m by n, A is m by k and B is k by n. Each matrix is stored by
/// columns with no gaps.
struct ProductShape {
  std::int64_t m = 0, n = 0, k = 0;
};

/// An open GPU or CPU, which gives streams for dense algebra and computes crossings.
class Device {
 public:
  virtual ~Device() = default;

  /// It must outlive its streams.
  virtual std::unique_ptr<Stream> stream() = 0;

  /// Several threads may run these at once, so that one's transfers overlap another's kernel.
  virtual void sweep(const Sweep& sweep, std::span<float> peaks) = 0;
  virtual void ride(const InteractionBatch& ride, std::span<float> peaks) = 0;
};

/// One kind of device. A module that is loaded at run time exports one as `viaduct_backend`.
struct Backend {
  std::vector<DeviceInfo> (*list)();
  std::unique_ptr<Device> (*open)(int index);
  std::string (*collectives)() = nullptr;  ///< says whether its GPUs can form a ring
};

}  // namespace viaduct
