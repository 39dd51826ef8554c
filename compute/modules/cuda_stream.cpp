// Dense algebra on an NVIDIA GPU, by cuBLAS, cuSOLVER and our own kernels.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <bit>
#include <chrono>
#include <cstring>

#include "compute/modules/cuda_algebra.hpp"
#include "compute/modules/gpu_groups.hpp"
#include "compute/modules/row_moves.hpp"

namespace viaduct {
namespace {

using viaduct::check;

void check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw std::runtime_error("cuSOLVER gave error " + std::to_string(status));
}

cublasOperation_t turn_of(const View& a) { return a.is_by_rows() ? CUBLAS_OP_T : CUBLAS_OP_N; }

cudaDataType type_of(const View& a) {
  return a.precision == Precision::float64 ? CUDA_R_64F : CUDA_R_32F;
}

/// Of long columns to another place. The copy engines make it, beside any product that is running.
bool is_plain_copy(const View& result, const Expression& expression) {
  const auto suits = [](const View& a) {
    return !a.is_by_rows() && a.rows >= 256 && a.across < (1 << 27);
  };
  if (expression.formula != LINEAR || expression.terms.size() != 1) return false;
  const auto& [from, factor] = expression.terms.front();
  return factor == 1 && expression.constant == 0 && from.memory != result.memory && suits(from) &&
         suits(result);
}

/// A CUDA stream that does dense algebra by cuBLAS, cuSOLVER and our own kernels.
class CudaStream final : public Stream {
 public:
  explicit CudaStream(int device) : device_(device) {
    cudaStream_t made = nullptr;
    check(cudaSetDevice(device));
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    stream_.reset(made, cudaStreamDestroy);
  }

  Memory allocate(std::size_t bytes) override {
    void* address = nullptr;
    check(cudaMallocAsync(&address, std::max<std::size_t>(bytes, 1), queue()));
    return {address, [stream = stream_](void* freed) { cudaFreeAsync(freed, stream.get()); }};
  }

  Memory allocate_pinned(std::size_t bytes) override {
    void* address = nullptr;
    select();
    check(cudaHostAlloc(&address, bytes, cudaHostAllocPortable));
    return {address, cudaFreeHost};
  }

  [[nodiscard]] bool is_pinned(const void* address) const override {
    cudaPointerAttributes found{};
    select();
    return succeeds(cudaPointerGetAttributes(&found, address)) && found.type == cudaMemoryTypeHost;
  }

  // The driver takes what lies idle in our pool to be in use.
  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    std::uint64_t reserved = 0;
    std::uint64_t used = 0;
    cudaMemPool_t pool = nullptr;
    select();
    check(cudaMemGetInfo(&free, &total));
    check(cudaDeviceGetDefaultMemPool(&pool, device_));
    check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
    check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    return free + reserved - used;
  }

  void upload(const void* from, const View& to) override {
    check(cudaMemcpyAsync(to.address(), from, to.bytes(), cudaMemcpyDefault, queue()));
  }
  void download(const View& from, void* to) override { copy(to, from.address(), from.bytes()); }

  // A thread that has slept wakes late, so it first looks for as long as that would take.
  void wait() override {
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    do {
      if (const cudaError_t status = cudaStreamQuery(queue()); status != cudaErrorNotReady)
        return check(status);
    } while (std::chrono::steady_clock::now() < end);
    check(cudaStreamSynchronize(queue()));
  }

  void* native_queue() override { return queue(); }

  void assign(const View& result, const Expression& expression) override {
    if (is_plain_copy(result, expression)) {
      const View& from = expression.terms.front().matrix;
      const std::size_t size = size_of(result.precision);
      return check(cudaMemcpy2DAsync(result.address(), result.across * size, from.address(),
                                     from.across * size, result.rows * size, result.columns,
                                     cudaMemcpyDefault, queue()));
    }
    launch_assign(queue(), result, expression);
    check(cudaGetLastError());
  }

  std::vector<double> column_sums(const Expression& expression) override {
    const View& shape = expression.terms.front().matrix;
    return with_number(shape.precision, [&]<class Number>() {
      const std::size_t groups = groups_for_runs(shape);
      const Memory parts = allocate(groups * sizeof(Number));
      launch_sums(queue(), expression, parts.get());
      check(cudaGetLastError());
      return sums_by_column(fetched<Number>(parts, groups), shape.columns);
    });
  }

  void swap_rows(const View& a, std::span<const int> pivots) override {
    const RowMoves moves(pivots);
    const Memory resident = copied(moves.rows);
    for (const auto [first, count] : moves.batches)
      launch_moves(queue(), a, static_cast<const int*>(resident.get()), first, count);
    check(cudaGetLastError());
  }

  void take_columns(const View& from, std::span<const int> columns, const View& to) override {
    launch_take(queue(), from, static_cast<const int*>(copied(columns).get()), to);
    check(cudaGetLastError());
  }

  void haar(HaarSteps steps, const View& signal, const View& coefficients) override {
    launch_haar(queue(), steps, signal, coefficients);
    check(cudaGetLastError());
  }

  void filter(const View& weights, const View& in, const View& out) override {
    launch_filter(queue(), weights, in, out);
    check(cudaGetLastError());
  }

  void largest_moduli(const View& parts, const View& largest) override {
    launch_moduli(queue(), parts, largest);
    check(cudaGetLastError());
  }

  void multiply(double alpha, const View& a, const View& b, double beta, const View& c) override {
    with_number(c.precision, [&]<class Number>() {
      const auto scale = static_cast<Number>(alpha);
      const auto kept = static_cast<Number>(beta);
      check(for_number<Number>(cublasSgemm, cublasDgemm)(
          blas(), turn_of(a), turn_of(b), c.rows, c.columns, a.columns, &scale, a.first<Number>(),
          a.leading(), b.first<Number>(), b.leading(), &kept, c.first<Number>(), c.across));
    });
  }

  void multiply_with(ProductKernel kernel, const View& a, const View& b, const View& c) override {
    if (kernel == ProductKernel::library) return multiply(1, a, b, 0, c);
    launch_product(queue(), kernel, a, b, c);
    check(cudaGetLastError());
  }

  void solve(Triangle triangle, const View& a, const View& b) override {
    if (a.rows <= small_triangle_order) {
      launch_substitution(queue(), triangle, a, b);
      return check(cudaGetLastError());
    }
    // By halves, so that nearly all the work is in products.
    const std::int64_t half = std::bit_floor<std::uint64_t>(a.rows - 1);
    Block early{0, 0, half, half};
    Block late{half, half, a.rows - half, a.rows - half};
    if (triangle == Triangle::upper) std::swap(early, late);
    const View solved = b.part({early.row, 0, early.rows, b.columns});
    const View rest = b.part({late.row, 0, late.rows, b.columns});
    solve(triangle, a.part(early), solved);
    multiply(-1, a.part({late.row, early.column, late.rows, early.columns}), solved, 1, rest);
    solve(triangle, a.part(late), rest);
  }

  std::vector<int> lu(const View& a) override {
    const cudaDataType type = type_of(a);
    std::size_t on_device = 0;
    std::size_t on_host = 0;
    check(cusolverDnXgetrf_bufferSize(solver(), nullptr, a.rows, a.columns, type, a.address(),
                                      a.across, type, &on_device, &on_host));
    const Memory work = allocate(on_device);
    std::vector<std::byte> host_work(on_host);
    const Memory pivots = allocate(a.columns * sizeof(std::int64_t));
    const Memory status = allocate(sizeof(int));
    check(cusolverDnXgetrf(solver(), nullptr, a.rows, a.columns, type, a.address(), a.across,
                           static_cast<std::int64_t*>(pivots.get()), type, work.get(), on_device,
                           host_work.data(), on_host, static_cast<int*>(status.get())));
    std::vector<int> from_zero;
    for (const auto pivot : fetched<std::int64_t>(pivots, a.columns))
      from_zero.push_back(pivot - 1);
    return from_zero;
  }

  bool cholesky(const View& a) override {
    const cudaDataType type = type_of(a);
    std::size_t on_device = 0;
    std::size_t on_host = 0;
    check(cusolverDnXpotrf_bufferSize(solver(), nullptr, CUBLAS_FILL_MODE_LOWER, a.rows, type,
                                      a.address(), a.across, type, &on_device, &on_host));
    const Memory work = allocate(on_device);
    std::vector<std::byte> host_work(on_host);
    const Memory status = allocate(sizeof(int));
    check(cusolverDnXpotrf(solver(), nullptr, CUBLAS_FILL_MODE_LOWER, a.rows, type, a.address(),
                           a.across, type, work.get(), on_device, host_work.data(), on_host,
                           static_cast<int*>(status.get())));
    return fetched<int>(status, 1).front() == 0;
  }

  std::vector<int> ldl(const View& a, bool upper) override {
    int size = 0;
    check(cusolverDnDsytrf_bufferSize(solver(), a.rows, a.first<double>(), a.across, &size));
    const Memory work = allocate(size * sizeof(double));
    const Memory result = allocate((a.rows + 1) * sizeof(int));
    auto* pivots = static_cast<int*>(result.get());
    check(cusolverDnDsytrf(solver(), upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER,
                           a.rows, a.first<double>(), a.across, pivots,
                           static_cast<double*>(work.get()), size, pivots + a.rows));
    return fetched<int>(result, a.rows + 1);
  }

  // Memory from the pool has no such handle.
  SharedMemory allocate_shared(std::size_t bytes) override {
    void* address = nullptr;
    select();
    check(cudaMalloc(&address, bytes));
    SharedMemory shared{{address, cudaFree}, {}};
    if (cudaIpcMemHandle_t handle{}; succeeds(cudaIpcGetMemHandle(&handle, address)))
      shared.ticket.assign(std::begin(handle.reserved), std::end(handle.reserved));
    return shared;
  }

  Memory open_shared(const std::string& ticket, std::size_t /*bytes*/) override {
    cudaIpcMemHandle_t handle{};
    std::memcpy(&handle, ticket.data(), sizeof handle);
    void* address = nullptr;
    select();
    if (!succeeds(cudaIpcOpenMemHandle(&address, handle, cudaIpcMemLazyEnablePeerAccess)))
      return {};
    return {address, cudaIpcCloseMemHandle};
  }

  std::string ring_identity() override {
    if (!has_nccl()) return {};
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device_));
    return {std::begin(properties.uuid.bytes), std::end(properties.uuid.bytes)};
  }

  std::string ring_ticket() override { return nccl_ticket(); }

  RingBroadcast join_ring(const std::string& ticket, int rank, int size) override {
    return join_nccl(ticket, rank, size, queue());
  }

 private:
  static bool succeeds(cudaError_t status) {
    std::ignore = cudaGetLastError();
    return status == cudaSuccess;
  }

  // A stream may change threads, and each thread has its own present device.
  void select() const { check(cudaSetDevice(device_)); }
  cudaStream_t queue() {
    select();
    return stream_.get();
  }

  // CUDA tells by the addresses which side is on the device.
  void copy(void* to, const void* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue()));
    wait();
  }

  // CUDA has taken the values from pageable memory when the call returns.
  Memory copied(std::span<const int> values) {
    Memory memory = allocate(values.size_bytes());
    check(cudaMemcpyAsync(memory.get(), values.data(), values.size_bytes(), cudaMemcpyDefault,
                          queue()));
    return memory;
  }

  // Waiting before the copy, not in it, leaves the driver free for another thread's copies.
  template <class T>
  std::vector<T> fetched(const Memory& memory, std::size_t count) {
    std::vector<T> values(count);
    wait();
    copy(values.data(), memory.get(), count * sizeof(T));
    return values;
  }

  // Both libraries start on first use, which a sweep never makes.
  cublasHandle_t blas() {
    select();
    if (cublasHandle_t handle = nullptr; !blas_) {
      check(cublasCreate(&handle));
      blas_.reset(handle, cublasDestroy);
      check(cublasSetStream(handle, queue()));
    }
    return blas_.get();
  }

  cusolverDnHandle_t solver() {
    select();
    if (cusolverDnHandle_t handle = nullptr; !solver_) {
      check(cusolverDnCreate(&handle));
      solver_.reset(handle, cusolverDnDestroy);
      check(cusolverDnSetStream(handle, queue()));
    }
    return solver_.get();
  }

  int device_;
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<cublasContext> blas_;
  std::shared_ptr<cusolverDnContext> solver_;
};

}  // namespace

std::unique_ptr<Stream> open_cuda_stream(int device) {
  return std::make_unique<CudaStream>(device);
}

}  // namespace viaduct
