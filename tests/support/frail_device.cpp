// Stands in for the OpenCL module: GPUs that multiply for a while and then fail, and never have
// room for a sweep. There is one for each entry of CUDA_VISIBLE_DEVICES, which is its name; one
// named "dead" does not open, and one named "small" holds no matrix over 16 MiB. "exclusive" is as
// small, and opens only in a server. "single" has no double precision, and "old" can do nothing.
#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "base/environment.hpp"
#include "compute/device.hpp"
#include "compute/host_stream.hpp"

namespace viaduct {
namespace {

[[noreturn]] void fail() { throw std::runtime_error("the GPU has fallen off the bus"); }

class FrailStream : public HostStream {
 public:
  explicit FrailStream(bool is_small) : is_small_(is_small) {}

  Memory allocate(std::size_t bytes) override {
    if (is_small_ && bytes > (16 << 20)) throw std::bad_alloc();
    return HostStream().allocate(bytes);
  }
  [[nodiscard]] std::size_t free_bytes() const override {
    return is_small_ ? 16 << 20 : HostStream::free_bytes();
  }
  void multiply(double alpha, const View& a, const View& b, double beta, const View& c) override {
    if (++products_ > 30) fail();
    HostStream::multiply(alpha, a, b, beta, c);
  }
  std::vector<int> lu(const View& /*a*/) override { fail(); }
  std::vector<int> ldl(const View& /*a*/, bool /*upper*/) override { fail(); }

 private:
  bool is_small_;
  int products_ = 0;
};

class FrailDevice : public Device {
 public:
  explicit FrailDevice(std::string name) : name_(std::move(name)) {
    std::string command;
    std::getline(std::ifstream("/proc/self/cmdline"), command);
    if (name_ == "dead" || (name_ == "exclusive" && !command.ends_with(std::string("server\0", 7))))
      fail();
  }

  std::unique_ptr<Stream> stream() override {
    return std::make_unique<FrailStream>(name_ == "small" || name_ == "exclusive");
  }
  void sweep(const Sweep& /*sweep*/, std::span<float> /*peaks*/) override {
    throw std::bad_alloc();
  }
  void ride(const InteractionBatch& /*ride*/, std::span<float> /*peaks*/) override {
    throw std::bad_alloc();
  }

 private:
  std::string name_;
};

std::vector<DeviceInfo> list() {
  std::vector<DeviceInfo> devices;
  std::istringstream names(environment("CUDA_VISIBLE_DEVICES").value_or("0"));
  for (std::string name; std::getline(names, name, ',');)
    devices.push_back({"opencl", name, true, static_cast<int>(devices.size()), name != "single",
                       name == "old" ? "is too old" : "", name});
  return devices;
}

std::unique_ptr<Device> open(int index) {
  return std::make_unique<FrailDevice>(list().at(index).name);
}

}  // namespace
}  // namespace viaduct

extern "C" const viaduct::Backend viaduct_backend{viaduct::list, viaduct::open};
