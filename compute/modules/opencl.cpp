// OpenCL devices, through the ICD loader and CLBlast. Loaded at run time.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <clblast_c.h>

#include <map>
#include <mutex>
#include <stdexcept>

#include "compute/device.hpp"
#include "compute/modules/gpu_layout.hpp"
#include "compute/symmetric.hpp"
#include "opencl_source.hpp"

namespace viaduct {
namespace {

/// Runs `job`, and gives an OpenCL failure a message that holds its code.
template <class Job>
auto explained(const Job& job) {
  try {
    return job();
  } catch (const cl::BuildError& error) {
    throw std::runtime_error("OpenCL could not build a kernel: " +
                             error.getBuildLog().at(0).second);
  } catch (const cl::Error& error) {
    throw std::runtime_error("OpenCL: " + std::string(error.what()) + " gave error " +
                             std::to_string(error.err()));
  }
}

std::vector<cl::Device> all_devices() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  return devices;
}

struct OpenClBuffer final : Buffer {
  OpenClBuffer(const cl::Context& context, cl::CommandQueue owner, std::size_t count)
      : queue(std::move(owner)), memory(context, CL_MEM_READ_WRITE, count * sizeof(double)) {}

  void upload(std::span<const double> values) override {
    explained(
        [&] { queue.enqueueWriteBuffer(memory, CL_TRUE, 0, values.size_bytes(), values.data()); });
  }
  void download(std::span<double> values) const override {
    explained(
        [&] { queue.enqueueReadBuffer(memory, CL_TRUE, 0, values.size_bytes(), values.data()); });
  }
  void copy(const Buffer& from, std::size_t count) override {
    const cl::Buffer& source = dynamic_cast<const OpenClBuffer&>(from).memory;
    explained([&] { queue.enqueueCopyBuffer(source, memory, 0, 0, count * sizeof(double)); });
  }

  cl::CommandQueue queue;
  cl::Buffer memory;
};

const cl::Buffer& memory(const Buffer& buffer) {
  return dynamic_cast<const OpenClBuffer&>(buffer).memory;
}

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const cl::Device& device) : context_(device), queue_(context_) {}

  std::unique_ptr<Buffer> allocate(std::size_t count) override {
    return explained([&] { return std::make_unique<OpenClBuffer>(context_, queue_, count); });
  }

  void multiply(ProductShape shape, const Buffer& a, const Buffer& b, Buffer& c,
                double beta) override {
    const auto [m, n, k] = shape;
    // Unlike BLAS, CLBlast may read c even to multiply it by zero, and c may hold a NaN.
    const std::size_t c_bytes = m * n * sizeof(double);
    if (beta == 0) explained([&] { queue_.enqueueFillBuffer(memory(c), 0.0, 0, c_bytes); });
    const CLBlastStatusCode status = CLBlastDgemm(
        CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, 1, memory(a)(), 0,
        m, memory(b)(), 0, k, beta, memory(c)(), 0, m, &queue_(), nullptr);
    if (status == CLBlastNoDoublePrecision) {
      throw std::runtime_error("this OpenCL device has no double precision; use --device cpu");
    }
    if (status != CLBlastSuccess) {
      throw std::runtime_error("CLBlast gave error " + std::to_string(status));
    }
    explained([&] { queue_.flush(); });
  }

  // CLBlast has no factorisations, so they visit the server's host.
  std::vector<int> factorise(int order, bool upper, Buffer& a) override {
    std::vector<double> values = fetched(order, a);
    std::vector<int> pivots = host_factorise(order, upper, values);
    a.upload(values);
    return pivots;
  }

  bool invert(int order, Buffer& a) override {
    std::vector<double> values = fetched(order, a);
    const bool regular = host_invert(order, values);
    a.upload(values);
    return regular;
  }

  void sweep(const Sweep& sweep, std::span<float> peaks) override {
    explained([&] {
      const GpuLayout layout(sweep);
      cl::CommandQueue queue(context_);
      const cl::Buffer result(context_, CL_MEM_WRITE_ONLY, peaks.size_bytes());
      const cl::NDRange threads(std::size_t{GpuLayout::group_size} * layout.groups,
                                layout.runs.size());
      cl::KernelFunctor<cl::Buffer, cl::Buffer, int, int, cl::Buffer> kernel(
          program(opencl_sweep_source, sweep.width()), "sweep");
      kernel(cl::EnqueueArgs(queue, threads, cl::NDRange(GpuLayout::group_size, 1)),
             copied(layout.runs), copied(layout.inputs), sweep.points(),
             static_cast<int>(sweep.phase_steps.size()), result);
      queue.enqueueReadBuffer(result, CL_TRUE, 0, peaks.size_bytes(), peaks.data());
    });
  }

  void ride(const Ride& ride, std::span<float> peaks) override {
    explained([&] {
      cl::CommandQueue queue(context_);
      const auto threads = [&](int count) {
        return cl::EnqueueArgs(
            queue, cl::NDRange(std::size_t{GpuLayout::group_size} * GpuLayout::groups_for(count)),
            cl::NDRange(GpuLayout::group_size));
      };
      const auto tiles = [&](int columns, int rows) {
        return cl::Buffer(context_, CL_MEM_READ_WRITE, tiled_size(columns, rows) * sizeof(float));
      };
      const RidePlan& plan = ride.plan;
      const cl::Program kernels = program(opencl_ride_source, ride_width(plan.modes));
      const cl::Buffer shared = copied(ride.shared);
      const cl::Buffer profiles = tiles(ride.profiles(), plan.cells + 2);
      if (plan.cells > 0) {
        cl::KernelFunctor<RidePlan, cl::Buffer, cl::Buffer, int, cl::Buffer> lay(kernels, "lay");
        lay(threads(ride.profiles()), plan, shared, copied(ride.phases), ride.profiles(), profiles);
      }
      const auto lanes = static_cast<int>(ride.lanes.size());
      const cl::Buffer result(context_, CL_MEM_WRITE_ONLY, peaks.size_bytes());
      cl::KernelFunctor<RidePlan, cl::Buffer, cl::Buffer, cl::Buffer, cl::Buffer, int, cl::Buffer,
                        cl::Buffer>
          cross(kernels, "ride");
      cross(threads(lanes), plan, shared, copied(ride.samples), profiles, copied(ride.lanes), lanes,
            tiles(lanes, plan.state_rows), result);
      queue.enqueueReadBuffer(result, CL_TRUE, 0, peaks.size_bytes(), peaks.data());
    });
  }

 private:
  static std::vector<double> fetched(std::size_t order, const Buffer& square) {
    std::vector<double> values(order * order);
    square.download(values);
    return values;
  }

  template <class T>
  [[nodiscard]] cl::Buffer copied(const std::vector<T>& values) const {
    if (values.empty()) return {};
    return {context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T),
            const_cast<T*>(values.data())};  // NOLINT(*-const-cast): it is only read
  }

  cl::Program program(const char* source, int width) {
    const std::scoped_lock lock(mutex_);
    if (!programs_.contains({source, width})) {
      const cl::Program program(context_, std::string(opencl_prelude) + source);
      program.build(("-w -DMODES=" + std::to_string(width)).c_str());
      programs_[{source, width}] = program;
    }
    return programs_.at({source, width});
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  std::mutex mutex_;
  std::map<std::pair<const char*, int>, cl::Program> programs_;
};

std::vector<DeviceInfo> list() {
  return explained([] {
    std::vector<DeviceInfo> devices;
    for (const cl::Device& device : all_devices()) {
      const bool is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
      devices.push_back(
          {"opencl", device.getInfo<CL_DEVICE_NAME>(), is_gpu, static_cast<int>(devices.size())});
    }
    return devices;
  });
}

std::unique_ptr<Device> open(int index) {
  return explained([&] { return std::make_unique<OpenClDevice>(all_devices().at(index)); });
}

}  // namespace

extern "C" const Backend viaduct_backend{list, open};

}  // namespace viaduct
