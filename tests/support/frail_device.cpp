// Stands in for the OpenCL module: GPUs that multiply for a while and then fail, and never have
// room for a sweep. There is one for each entry of CUDA_VISIBLE_DEVICES, which is its name; one
// named "dead" does not open.
#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "base/environment.hpp"
#include "compute/device.hpp"

namespace viaduct {
namespace {

struct Array : Buffer {
  explicit Array(std::size_t count) : values(count) {}

  void upload(std::span<const double> from) override { std::ranges::copy(from, values.begin()); }
  void download(std::span<double> to) const override {
    std::copy_n(values.begin(), to.size(), to.begin());
  }
  void copy(const Buffer& from, std::size_t count) override {
    from.download({values.data(), count});
  }

  std::vector<double> values;
};

class FrailDevice : public Device {
 public:
  std::unique_ptr<Buffer> allocate(std::size_t count) override {
    return std::make_unique<Array>(count);
  }

  void multiply(ProductShape shape, const Buffer& a, const Buffer& b, Buffer& c,
                double beta) override {
    if (++products_ > 30) fail();
    const auto& left = dynamic_cast<const Array&>(a).values;
    const auto& right = dynamic_cast<const Array&>(b).values;
    const auto [m, n, k] = shape;
    for (std::int64_t at = 0; at < m * n; ++at) {
      double& sum = dynamic_cast<Array&>(c).values[at];
      sum = beta == 0 ? 0 : beta * sum;
      for (std::int64_t i = 0; i < k; ++i) sum += left[at % m + i * m] * right[i + at / m * k];
    }
  }

  std::vector<int> factorise(int /*order*/, bool /*upper*/, Buffer& /*a*/) override { fail(); }
  bool invert(int /*order*/, Buffer& /*a*/) override { fail(); }
  void sweep(const Sweep& /*sweep*/, std::span<float> /*peaks*/) override {
    throw std::bad_alloc();
  }
  void ride(const Ride& /*ride*/, std::span<float> /*peaks*/) override { throw std::bad_alloc(); }

  [[noreturn]] static void fail() { throw std::runtime_error("the GPU has fallen off the bus"); }

 private:
  int products_ = 0;
};

std::vector<DeviceInfo> list() {
  std::vector<DeviceInfo> devices;
  std::istringstream names(environment("CUDA_VISIBLE_DEVICES").value_or("0"));
  for (std::string name; std::getline(names, name, ',');)
    devices.push_back({"opencl", name, true, static_cast<int>(devices.size())});
  return devices;
}

std::unique_ptr<Device> open(int index) {
  if (list().at(index).name == "dead") FrailDevice::fail();
  return std::make_unique<FrailDevice>();
}

}  // namespace
}  // namespace viaduct

extern "C" const viaduct::Backend viaduct_backend{viaduct::list, viaduct::open};
