// One client's matrices on a device, and the work on them.
#include "gpuserver/residents.hpp"

#include <stdexcept>

#include "algebra/functions.hpp"
#include "algebra/solvers.hpp"

namespace viaduct {

void Residents::reserve(Handle handle, std::int64_t count) {
  matrices_[handle] = DeviceMatrix(*grid_->stream, {count, 1});
}

DeviceMatrix Residents::at(Handle handle, std::int64_t rows, std::int64_t columns) {
  const auto found = matrices_.find(handle);
  if (found == matrices_.end() || found->second.entries() < rows * columns) {
    throw std::runtime_error(
        fmt::format("no matrix of {} entries is resident under handle {}", rows * columns, handle));
  }
  return {found->second.owned, {rows, columns}};
}

void Residents::multiply(ProductShape shape, const Matrices& where, std::span<const double> a,
                         std::span<const double> b, std::span<double> c) {
  Stream& stream = *grid_->stream;
  const auto operand = [&](Handle handle, std::int64_t rows, std::int64_t columns) {
    return handle == travelling ? DeviceMatrix(stream, {rows, columns}) : at(handle, rows, columns);
  };
  const DeviceMatrix left = operand(where.a, shape.m, shape.k);
  const DeviceMatrix right = operand(where.b, shape.k, shape.n);
  const DeviceMatrix product = operand(where.c, shape.m, shape.n);
  if (where.a == travelling) put(stream, a.data(), left);
  if (where.b == travelling) put(stream, b.data(), right);
  viaduct::multiply(stream, 1, left, right, where.c == travelling ? 0 : where.beta, product);
  if (where.c == travelling) get(stream, product, c.data());
}

void Residents::invert(Handle handle, int order) {
  matrices_[handle] = inverse({*grid_, at(handle, order, order)}, Form::general).share();
}

void Residents::exponentiate(Handle handle, int order) {
  matrices_[handle] =
      function_of({*grid_, at(handle, order, order)}, Function::exp, Expansion::taylor)
          .matrix.share();
}

}  // namespace viaduct
