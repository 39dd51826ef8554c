// The host's own processor as a device.
#include "compute/host.hpp"

#include <cblas.h>

#include "compute/host_stream.hpp"

namespace viaduct {
namespace {

/// The host's processor as a device, which computes crossings on the calling thread.
class HostDevice final : public Device {
 public:
  std::unique_ptr<Stream> stream() override { return std::make_unique<HostStream>(); }
  void sweep(const Sweep& sweep, std::span<float> peaks) override { host_sweep(sweep, peaks); }
  void ride(const InteractionBatch& ride, std::span<float> peaks) override {
    host_ride(ride, peaks);
  }
};

std::vector<DeviceInfo> list_host() {
  return {{"cpu", host_vector_instructions() + " and OpenBLAS " + openblas_get_corename()}};
}

std::unique_ptr<Device> open_host(int /*index*/) { return std::make_unique<HostDevice>(); }

}  // namespace

const Backend host_backend{list_host, open_host};

void set_blas_threads(int threads) { openblas_set_num_threads(threads); }

int blas_thread_count() { return openblas_get_num_threads(); }

void name_blas_kernels() {
  const std::string vectors = host_vector_instructions();
  if (openblas_get_corename() == std::string_view("Prescott") && vectors.starts_with("AVX"))
    setenv("OPENBLAS_CORETYPE", vectors == "AVX2" ? "Haswell" : "SkylakeX", 0);
}

}  // namespace viaduct
