// The host's own processor as a device.
#include "compute/host.hpp"

#include <cblas.h>

#include <algorithm>

#include "compute/symmetric.hpp"

namespace viaduct {
namespace {

struct HostBuffer final : Buffer {
  explicit HostBuffer(std::size_t count) : data(count) {}

  void upload(std::span<const double> values) override { std::ranges::copy(values, data.begin()); }
  void download(std::span<double> values) const override {
    std::copy_n(data.begin(), values.size(), values.begin());
  }
  void copy(const Buffer& from, std::size_t count) override { from.download({data.data(), count}); }

  std::vector<double> data;
};

class HostDevice final : public Device {
 public:
  std::unique_ptr<Buffer> allocate(std::size_t count) override {
    return std::make_unique<HostBuffer>(count);
  }

  void multiply(ProductShape shape, const Buffer& a, const Buffer& b, Buffer& c,
                double beta) override {
    host_multiply(shape, dynamic_cast<const HostBuffer&>(a).data.data(),
                  dynamic_cast<const HostBuffer&>(b).data.data(),
                  dynamic_cast<HostBuffer&>(c).data.data(), beta);
  }

  std::vector<int> factorise(int order, bool upper, Buffer& a) override {
    return host_factorise(order, upper, dynamic_cast<HostBuffer&>(a).data);
  }
  bool invert(int order, Buffer& a) override {
    return host_invert(order, dynamic_cast<HostBuffer&>(a).data);
  }

  void sweep(const Sweep& sweep, std::span<float> peaks) override { host_sweep(sweep, peaks); }
  void ride(const Ride& ride, std::span<float> peaks) override { host_ride(ride, peaks); }
};

std::vector<DeviceInfo> list() {
  return {{"cpu", host_vector_instructions() + " and OpenBLAS " + openblas_get_corename()}};
}

std::unique_ptr<Device> open(int /*index*/) { return std::make_unique<HostDevice>(); }

}  // namespace

const Backend host_backend{list, open};

void host_multiply(ProductShape shape, const double* a, const double* b, double* c, double beta) {
  const auto m = static_cast<int>(shape.m);
  const auto n = static_cast<int>(shape.n);
  const auto k = static_cast<int>(shape.k);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, m, b, k, beta, c, m);
}

void set_blas_threads(int threads) { openblas_set_num_threads(threads); }

}  // namespace viaduct
