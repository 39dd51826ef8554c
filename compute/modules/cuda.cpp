// NVIDIA GPUs as devices, through the CUDA runtime. Loaded at run time.
#include <cuda_runtime.h>

#include <cstdint>

#include "compute/device.hpp"
#include "compute/modules/cuda_algebra.hpp"
#include "compute/modules/cuda_kernels.hpp"

namespace viaduct {
namespace {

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

/// An NVIDIA GPU as a device. Each calling thread runs its crossings on its own CUDA stream.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int index) : index_(index) {
    check(cudaSetDevice(index));
    check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));  // waiting threads leave their cores
    // Freed memory stays in the pool, so that a stream of requests never waits for the driver.
    cudaMemPool_t pool = nullptr;
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    std::uint64_t kept_bytes = total / 4;
    check(cudaDeviceGetDefaultMemPool(&pool, index));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  }

  std::unique_ptr<Stream> stream() override { return open_cuda_stream(index_); }

  void sweep(const Sweep& sweep, std::span<float> peaks) override {
    check(cudaSetDevice(index_));
    const GpuLayout layout(sweep);
    const Array runs(layout.runs);
    const Array inputs(layout.inputs);
    const Array<float> result(peaks.size());
    launch_cuda_sweep(sweep, layout, runs.data(), inputs.data(), result.data());
    collect(result, peaks);
  }

  void ride(const InteractionBatch& ride, std::span<float> peaks) override {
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

  int index_;
};

std::string obstacle_of(const cudaDeviceProp& card, int index) {
  const auto dotted = [](int code) {
    return std::to_string(code / 10) + "." + std::to_string(code % 10);
  };
  if (const int own = 10 * card.major + card.minor; own < oldest_cuda_architecture()) {
    return "has compute capability " + dotted(own) + ", and this build needs " +
           dotted(oldest_cuda_architecture()) +
           "; use OpenCL, or build with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(own);
  }
  int mode = 0;
  check(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, index));
  return mode == cudaComputeModeProhibited ? "is set to allow no computing" : "";
}

std::vector<DeviceInfo> list() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  std::vector<DeviceInfo> devices;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index));
    devices.push_back({"cuda",
                       properties.name,
                       true,
                       index,
                       true,
                       obstacle_of(properties, index),
                       {std::begin(properties.uuid.bytes), std::end(properties.uuid.bytes)}});
  }
  return devices;
}

std::unique_ptr<Device> open(int index) { return std::make_unique<CudaDevice>(index); }

}  // namespace

extern "C" const Backend viaduct_backend{list, open, nccl_status};

}  // namespace viaduct
