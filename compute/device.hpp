// What a processor must do to serve: hold arrays, do algebra on them, and run crossings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compute/ride.hpp"
#include "compute/sweep.hpp"

namespace viaduct {

struct DeviceInfo {
  std::string kind;  ///< "cuda", "opencl" or "cpu"
  std::string name;
  bool is_gpu = false;
  int index = 0;  ///< among the devices of its kind

  void serialize(auto& archive) { archive(kind, name, is_gpu, index); }
};

/// C is m by n, A is m by k and B is k by n, each stored by columns with no gaps.
struct ProductShape {
  std::int64_t m = 0, n = 0, k = 0;
};

/// Doubles in a device's memory. Only the device that made a buffer may be given it.
class Buffer {
 public:
  virtual ~Buffer() = default;
  /// Each starts at the first element, after any product that is still running.
  virtual void upload(std::span<const double> values) = 0;
  virtual void download(std::span<double> values) const = 0;
  virtual void copy(const Buffer& from, std::size_t count) = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  /// Buffers and products belong to one thread at a time.
  virtual std::unique_ptr<Buffer> allocate(std::size_t count) = 0;
  /// c = a b + beta c, where a beta of 0 leaves c unread. It may still be running on return.
  virtual void multiply(ProductShape shape, const Buffer& a, const Buffer& b, Buffer& c,
                        double beta) = 0;

  /// As `host_factorise` and `host_invert`, of a symmetric matrix in its place.
  virtual std::vector<int> factorise(int order, bool upper, Buffer& a) = 0;
  virtual bool invert(int order, Buffer& a) = 0;

  /// Several threads may run these at once, which lets one's transfers hide behind another's
  /// kernel.
  virtual void sweep(const Sweep& sweep, std::span<float> peaks) = 0;
  virtual void ride(const Ride& ride, std::span<float> peaks) = 0;
};

/// One kind of device. A module that is loaded at run time exports one as `viaduct_backend`.
struct Backend {
  std::vector<DeviceInfo> (*list)();
  std::unique_ptr<Device> (*open)(int index);
};

}  // namespace viaduct
