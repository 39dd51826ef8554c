// Finding and opening this machine's devices.
#include "compute/discovery.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "compute/host.hpp"

namespace viaduct {
namespace {

std::string module_name(std::string_view kind) { return fmt::format("libviaduct_{}.so", kind); }

// Libraries stay loaded: drivers do not survive being unloaded.
void* load(const std::string& library, std::string_view missing) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(fmt::format("{} ({})", missing, dlerror()));
  return handle;
}

const Backend& backend(std::string_view kind) {
  if (kind == "cpu") return host_backend;
  // Asking for the driver first spares a machine without one the loading of cuBLAS.
  if (kind == "cuda") load("libcuda.so.1", "the NVIDIA driver is not installed");
  void* module = load(module_name(kind), "its module is not available");
  return *static_cast<const Backend*>(dlsym(module, "viaduct_backend"));
}

std::vector<DeviceInfo> fit_devices(std::string_view kind, Precision needed) {
  std::vector<DeviceInfo> devices = list_devices(kind);
  const DeviceInfo first = devices.front();
  std::erase_if(devices, [](const DeviceInfo& device) { return !device.obstacle.empty(); });
  if (devices.empty()) throw InputError("no {} device: {} {}", kind, first.name, first.obstacle);
  const auto prefer = [&](bool DeviceInfo::*merit) {
    if (std::ranges::any_of(devices, merit)) std::erase_if(devices, std::not_fn(merit));
  };
  if (needed == Precision::float64) prefer(&DeviceInfo::has_doubles);
  prefer(&DeviceInfo::is_gpu);
  return devices;
}

}  // namespace

std::vector<DeviceInfo> list_devices(std::string_view kind) {
  std::vector<DeviceInfo> devices;
  try {
    devices = backend(kind).list();
  } catch (const std::runtime_error& error) {
    throw InputError("no {} device: {}", kind, error.what());
  }
  // That is how a job with no GPU is marked, and only NVIDIA's driver heeds it.
  if (environment(visible_variable) == "" &&
      std::erase_if(devices, std::mem_fn(&DeviceInfo::is_gpu)) > 0 && devices.empty())
    throw InputError("no {} device: this job was given no GPU, or {} is empty", kind,
                     visible_variable);
  if (devices.empty()) throw InputError("no {} device: no driver offers one", kind);
  return devices;
}

std::vector<DeviceInfo> find_devices(std::string_view kind, Precision needed) {
  if (kind != "auto") return fit_devices(kind, needed);
  for (const char* preferred : {"cuda", "opencl"}) {
    try {
      auto devices = fit_devices(preferred, needed);
      if (devices.front().is_gpu && (devices.front().has_doubles || needed == Precision::float32))
        return devices;
    } catch (const InputError&) {
      continue;
    }
  }
  return list_devices("cpu");
}

std::string collectives_status() {
  try {
    return backend("cuda").collectives();
  } catch (const std::runtime_error&) {
    return "no NCCL: it needs CUDA";
  }
}

std::unique_ptr<Device> open_device(const DeviceInfo& device) {
  return backend(device.kind).open(device.index);
}

std::unique_ptr<TensorDevice> open_tensor_device(const DeviceInfo& device) {
  void* module =
      dlopen(module_name(device.kind == "cpu" ? "onednn" : device.kind).c_str(), RTLD_LAZY);
  if (module == nullptr) {
    throw InputError(
        "networks on the processor need oneDNN ({}); install it and build again, or choose another "
        "--device",
        dlerror());
  }
  return (*static_cast<const OpenTensorDevice*>(dlsym(module, "viaduct_tensors")))(device.index);
}

}  // namespace viaduct
