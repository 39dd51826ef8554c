// One client's matrices on a device, and the work on them.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "algebra/distributed.hpp"
#include "protocol/server_messages.hpp"

namespace viaduct {

/// One client's matrices on a device, by their handles. The grid is of this server alone, and must
/// outlive it. A handle that is unknown, or too small, throws.
class Residents {
 public:
  explicit Residents(ServerGrid& grid) : grid_(&grid) {}

  void reserve(Handle handle, std::int64_t count);
  void release(Handle handle) { matrices_.erase(handle); }
  /// Its first entries, as a matrix of that shape.
  DeviceMatrix at(Handle handle, std::int64_t rows, std::int64_t columns = 1);

  /// The spans are those of the operands that travel.
  void multiply(ProductShape shape, const Matrices& where, std::span<const double> a,
                std::span<const double> b, std::span<double> c);
  void invert(Handle handle, int order);
  void exponentiate(Handle handle, int order);

 private:
  ServerGrid* grid_;
  std::map<Handle, DeviceMatrix> matrices_;
};

}  // namespace viaduct
