// NVIDIA GPUs as devices, through the CUDA runtime, cuBLAS and cuSOLVER. Loaded at run time.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cusolverDn.h>

#include <cstdint>
#include <stdexcept>

#include "compute/device.hpp"
#include "compute/modules/cuda_kernels.hpp"

namespace viaduct {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

void check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw std::runtime_error("cuSOLVER gave error " + std::to_string(status));
}

/// Device memory whose every use is ordered by the calling thread's stream.
template <class T>
class Array {
 public:
  explicit Array(std::size_t count) {
    check(cudaMallocAsync(&data_, count * sizeof(T), cudaStreamPerThread));
  }
  explicit Array(const std::vector<T>& values) : Array(values.size()) { upload(values); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { cudaFreeAsync(data_, cudaStreamPerThread); }

  void upload(std::span<const T> values) { copy(data_, values.data(), values.size_bytes()); }
  void download(std::span<T> values) const { copy(values.data(), data_, values.size_bytes()); }
  [[nodiscard]] T* data() const { return data_; }

 private:
  // CUDA tells by the addresses which side is on the device.
  static void copy(T* to, const T* from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread));
    check(cudaStreamSynchronize(cudaStreamPerThread));
  }

  T* data_ = nullptr;
};

struct CudaBuffer final : Buffer {
  explicit CudaBuffer(std::size_t count) : array(count) {}

  void upload(std::span<const double> values) override { array.upload(values); }
  void download(std::span<double> values) const override { array.download(values); }
  void copy(const Buffer& from, std::size_t count) override {
    from.download({array.data(), count});
  }

  Array<double> array;
};

double* address(const Buffer& buffer) {
  return dynamic_cast<const CudaBuffer&>(buffer).array.data();
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int index) : index_(index) {
    check(cudaSetDevice(index));
    check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));  // waiting threads leave their cores
    // Freed memory stays in the pool, so that a stream of requests never waits for the driver.
    cudaMemPool_t pool = nullptr;
    std::uint64_t kept_bytes = std::uint64_t{4} << 30U;
    check(cudaDeviceGetDefaultMemPool(&pool, index));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  }

  std::unique_ptr<Buffer> allocate(std::size_t count) override {
    check(cudaSetDevice(index_));
    return std::make_unique<CudaBuffer>(count);
  }

  void multiply(ProductShape shape, const Buffer& a, const Buffer& b, Buffer& c,
                double beta) override {
    const double one = 1;
    const auto m = static_cast<int>(shape.m);
    const auto n = static_cast<int>(shape.n);
    const auto k = static_cast<int>(shape.k);
    check(cublasDgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, address(a), m, address(b), k,
                      &beta, address(c), m));
  }

  std::vector<int> factorise(int order, bool upper, Buffer& a) override {
    int size = 0;
    check(cusolverDnDsytrf_bufferSize(solver(), order, address(a), order, &size));
    const Array<double> work(size);
    std::vector<int> result(order + 1);
    const Array pivots(result);
    check(cusolverDnDsytrf(solver(), upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, order,
                           address(a), order, pivots.data(), work.data(), size,
                           pivots.data() + order));
    pivots.download(result);
    return result;
  }

  // By L U, which a GPU finds sooner than the symmetric factors.
  bool invert(int order, Buffer& a) override {
    const std::size_t n = order;
    const Array<double> factors(n * n);
    a.download({factors.data(), n * n});
    int size = 0;
    check(cusolverDnDgetrf_bufferSize(solver(), order, order, factors.data(), order, &size));
    const Array<double> work(size);
    const Array<int> pivots(n);
    const Array<int> status(1);
    check(cusolverDnDgetrf(solver(), order, order, factors.data(), order, work.data(),
                           pivots.data(), status.data()));
    int singular = 0;
    status.download({&singular, 1});
    const Array ones(std::vector(n, 1.0));
    check(cudaMemsetAsync(address(a), 0, n * n * sizeof(double), cudaStreamPerThread));
    check(cublasDcopy(blas(), order, ones.data(), 1, address(a), order + 1));
    check(cusolverDnDgetrs(solver(), CUBLAS_OP_N, order, order, factors.data(), order,
                           pivots.data(), address(a), order, status.data()));
    return singular == 0;
  }

  void sweep(const Sweep& sweep, std::span<float> peaks) override {
    check(cudaSetDevice(index_));
    const GpuLayout layout(sweep);
    const Array runs(layout.runs);
    const Array inputs(layout.inputs);
    const Array<float> result(peaks.size());
    launch_cuda_sweep(sweep, layout.groups, runs.data(), inputs.data(), result.data());
    collect(result, peaks);
  }

  void ride(const Ride& ride, std::span<float> peaks) override {
    check(cudaSetDevice(index_));
    const Array shared(ride.shared);
    const Array samples(ride.samples);
    const Array phases(ride.phases);
    const Array lanes(ride.lanes);
    const Array<float> profiles(tiled_size(ride.profiles(), ride.plan.cells + 2));
    const Array<float> states(tiled_size(ride.lanes.size(), ride.plan.state_rows));
    const Array<float> result(peaks.size());
    launch_cuda_ride(ride, shared.data(), samples.data(), phases.data(), lanes.data(),
                     profiles.data(), states.data(), result.data());
    collect(result, peaks);
  }

 private:
  static void collect(const Array<float>& result, std::span<float> peaks) {
    check(cudaGetLastError());
    // Waiting here, not in the copy, leaves the driver free for another thread's copies.
    check(cudaStreamSynchronize(cudaStreamPerThread));
    result.download(peaks);
  }

  cusolverDnHandle_t solver() {
    if (!solver_) {
      cusolverDnHandle_t handle = nullptr;
      check(cusolverDnCreate(&handle));
      solver_.reset(handle);
      check(cusolverDnSetStream(handle, cudaStreamPerThread));
    }
    return solver_.get();
  }

  // Started on first use, which a sweep never makes.
  cublasHandle_t blas() {
    if (!blas_) {
      cublasHandle_t handle = nullptr;
      check(cublasCreate(&handle));
      blas_.reset(handle);
      check(cublasSetStream(handle, cudaStreamPerThread));
    }
    return blas_.get();
  }

  int index_;
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> blas_{nullptr, cublasDestroy};
  std::unique_ptr<cusolverDnContext, decltype(&cusolverDnDestroy)> solver_{nullptr,
                                                                           cusolverDnDestroy};
};

std::vector<DeviceInfo> list() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  std::vector<DeviceInfo> devices;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index));
    devices.push_back({"cuda", properties.name, true, index});
  }
  return devices;
}

std::unique_ptr<Device> open(int index) { return std::make_unique<CudaDevice>(index); }

}  // namespace

extern "C" const Backend viaduct_backend{list, open};

}  // namespace viaduct
