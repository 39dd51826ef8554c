// The tables of dense algebra that the command bench prints. Each figure's answer is checked first.
#pragma once

#include <span>

#include "compute/device.hpp"

namespace viaduct {

void bench_products(std::span<const DeviceInfo> devices);
void bench_haar(std::span<const DeviceInfo> devices);
void bench_pipeline(const DeviceInfo& info);

}  // namespace viaduct
