// OpenCL devices, through the ICD loader. Loaded at run time.
#include "base/environment.hpp"
#include "compute/device.hpp"
#include "compute/modules/gpu_layout.hpp"
#include "compute/modules/opencl_context.hpp"
#include "opencl_source.hpp"

namespace viaduct {
namespace {

std::vector<cl::Device> all_devices() {
  // The loader of CUDA's toolkit cuts this list short where it lies, and ranks would inherit that.
  const auto drivers = environment("OCL_ICD_FILENAMES");
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (drivers != environment("OCL_ICD_FILENAMES"))
    setenv("OCL_ICD_FILENAMES", drivers.value_or("").c_str(), 1);
  if (status != CL_SUCCESS || count == 0) return {};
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

/// An OpenCL device, which builds the kernels for crossings from source on their first use.
class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const cl::Device& device)
      : context_(std::make_shared<OpenClContext>(device)) {}

  std::unique_ptr<Stream> stream() override { return open_opencl_stream(context_); }

  void sweep(const Sweep& sweep, std::span<float> peaks) override {
    explained([&] {
      const GpuLayout layout(sweep);
      cl::CommandQueue queue(*context_);
      const cl::Buffer result(*context_, CL_MEM_WRITE_ONLY, peaks.size_bytes());
      const Teams teams = layout.teams;
      const std::size_t threads = teams.threads;
      const cl::EnqueueArgs grid(queue, {threads * layout.groups, layout.runs.size()},
                                 {threads, 1});
      const auto launch = [&](const cl::Program& kernels, auto... more) {
        cl::KernelFunctor<cl::Buffer, cl::Buffer, int, int, cl::Buffer, decltype(more)...> kernel(
            kernels, "sweep");
        kernel(grid, copied(layout.runs), copied(layout.inputs), sweep.points,
               static_cast<int>(sweep.phase_steps.size()), result, more...);
      };
      if (teams.members == 1) {
        launch(program(opencl_sweep_source, teams.modes));
      } else {
        const std::string team =
            " -DWIDTH=" + std::to_string(sweep.width()) + " -DTHREADS=" + std::to_string(threads);
        launch(program(opencl_team_source, teams.modes, team), layout.probes, layout.probe_spacing);
      }
      queue.enqueueReadBuffer(result, CL_TRUE, 0, peaks.size_bytes(), peaks.data());
    });
  }

  void ride(const InteractionBatch& ride, std::span<float> peaks) override {
    explained([&] {
      cl::CommandQueue queue(*context_);
      const auto threads = [&](int count, std::size_t each = 1) {
        return cl::EnqueueArgs(
            queue, cl::NDRange(each * GpuLayout::group_size * GpuLayout::groups_for(count)),
            cl::NDRange(GpuLayout::group_size));
      };
      const auto tiles = [&](int columns, int rows) {
        return cl::Buffer(*context_, CL_MEM_READ_WRITE, tiled_size(columns, rows) * sizeof(float));
      };
      const RidePlan& plan = ride.plan;
      const cl::Program kernels = program(opencl_ride_source, ride_width(plan.modes));
      const cl::Buffer shared = copied(ride.shared);
      const cl::Buffer profiles = tiles(ride.profiles(), plan.cells + 2);
      if (plan.cells > 0) {
        cl::KernelFunctor<RidePlan, cl::Buffer, cl::Buffer, int, cl::Buffer> lay(kernels, "lay");
        lay(threads(ride.profiles()), plan, shared, copied(ride.phases), ride.profiles(), profiles);
      }
      const auto count = static_cast<int>(ride.lanes.size());
      const cl::Buffer samples = copied(ride.samples);
      const cl::Buffer lanes = copied(ride.lanes);
      const cl::Buffer states = tiles(count, plan.state_rows);
      const cl::Buffer result(*context_, CL_MEM_READ_WRITE, peaks.size_bytes());
      queue.enqueueFillBuffer(result, 0.0F, 0, peaks.size_bytes());
      const auto launch = [&](const char* name, int per_lane, auto... more) {
        cl::KernelFunctor<RidePlan, cl::Buffer, cl::Buffer, cl::Buffer, cl::Buffer, int, cl::Buffer,
                          cl::Buffer, decltype(more)...>
            kernel(kernels, name);
        kernel(threads(count, per_lane), plan, shared, samples, profiles, lanes, count, states,
               result, more...);
      };
      launch("vehicle", plan.vehicles, CL_FALSE);
      launch("deck", 1);
      launch("vehicle", plan.vehicles, CL_TRUE);
      queue.enqueueReadBuffer(result, CL_TRUE, 0, peaks.size_bytes(), peaks.data());
    });
  }

 private:
  [[nodiscard]] cl::Buffer copied(const auto& values) const { return context_->copied(values); }

  cl::Program program(const char* source, int modes, const std::string& more = "") {
    return context_->program(opencl_prelude, source, "MODES=" + std::to_string(modes) + more);
  }

  std::shared_ptr<OpenClContext> context_;
};

std::string uuid_of(const cl::Device& device) {
  std::array<char, CL_UUID_SIZE_KHR> uuid{};
  const bool is_told = clGetDeviceInfo(device(), CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(),
                                       nullptr) == CL_SUCCESS;
  return is_told ? std::string(uuid.begin(), uuid.end()) : "";
}

std::vector<DeviceInfo> list() {
  return explained([] {
    std::vector<DeviceInfo> devices;
    for (const cl::Device& device : all_devices()) {
      const bool is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
      const bool can_serve = device.getInfo<CL_DEVICE_AVAILABLE>() != 0 &&
                             device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != 0;
      devices.push_back(
          {"opencl", device.getInfo<CL_DEVICE_NAME>(), is_gpu, static_cast<int>(devices.size()),
           device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
           can_serve ? "" : "is not available, or has no compiler", is_gpu ? uuid_of(device) : ""});
    }
    return devices;
  });
}

std::unique_ptr<Device> open(int index) {
  return explained([&] { return std::make_unique<OpenClDevice>(all_devices().at(index)); });
}

std::unique_ptr<TensorDevice> open_tensors(int index) {
  return open_opencl_tensors(
      explained([&] { return std::make_shared<OpenClContext>(all_devices().at(index)); }));
}

}  // namespace

extern "C" const Backend viaduct_backend{list, open};
extern "C" const OpenTensorDevice viaduct_tensors = open_tensors;

}  // namespace viaduct
