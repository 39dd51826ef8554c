// Finding and opening this machine's devices.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "compute/tensor_device.hpp"

namespace viaduct {

/// The devices of one kind, GPUs alone if it has any. "auto" gives the CUDA devices, or else the
/// OpenCL GPUs, or else the host. A kind that is absent is an InputError that says why.
std::vector<DeviceInfo> find_devices(std::string_view kind);

std::unique_ptr<Device> open_device(const DeviceInfo& device);
/// For networks. An InputError if this build has no module for them on that kind of device.
std::unique_ptr<TensorDevice> open_tensor_device(const DeviceInfo& device);

}  // namespace viaduct
