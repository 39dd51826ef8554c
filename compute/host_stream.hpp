// Dense algebra on the host's cores, by BLAS and LAPACK. Its work is done when a call returns.
#pragma once

#include "compute/stream.hpp"

namespace viaduct {

/// A synchronous stream on the host's cores, by BLAS, LAPACK and our own loops.
class HostStream : public Stream {
 public:
  Memory allocate(std::size_t bytes) override;
  Memory allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  [[nodiscard]] std::size_t free_bytes() const override;

  void upload(const void* from, const View& to) override;
  void download(const View& from, void* to) override;
  void wait() override {}

  void assign(const View& result, const Expression& expression) override;
  std::vector<double> column_sums(const Expression& expression) override;
  void swap_rows(const View& a, std::span<const int> pivots) override;
  void take_columns(const View& from, std::span<const int> columns, const View& to) override;
  void haar(HaarSteps steps, const View& signal, const View& coefficients) override;
  void filter(const View& weights, const View& in, const View& out) override;
  void largest_moduli(const View& parts, const View& largest) override;

  void multiply(double alpha, const View& a, const View& b, double beta, const View& c) override;
  void multiply_with(ProductKernel kernel, const View& a, const View& b, const View& c) override;
  void solve(Triangle triangle, const View& a, const View& b) override;

  std::vector<int> lu(const View& a) override;
  bool cholesky(const View& a) override;
  std::vector<int> ldl(const View& a, bool upper) override;

  SharedMemory allocate_shared(std::size_t bytes) override;
  Memory open_shared(const std::string& ticket, std::size_t bytes) override;
};

}  // namespace viaduct
