// Finding and opening this machine's devices.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "compute/device.hpp"
#include "compute/tensor_device.hpp"

namespace viaduct {

/// All devices of one kind, also those that cannot serve. If there is none, an InputError says why.
std::vector<DeviceInfo> list_devices(std::string_view kind);

/// The best of them: those with the precision that is needed, and of those the GPUs. "auto" gives
/// the CUDA devices, or else the OpenCL GPUs that have that precision, or else the host.
std::vector<DeviceInfo> find_devices(std::string_view kind, Precision needed = Precision::float64);

/// The version of NCCL, or why there is none.
std::string collectives_status();

std::unique_ptr<Device> open_device(const DeviceInfo& device);
/// For networks. An InputError if this build has no module for them on that kind of device.
std::unique_ptr<TensorDevice> open_tensor_device(const DeviceInfo& device);

}  // namespace viaduct
