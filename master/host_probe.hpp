// Finding out what each host has to offer, before any rank is made.
#pragma once

#include "cluster/allocation.hpp"
#include "cluster/host_layout.hpp"
#include "master/options.hpp"

namespace viaduct {

/// How a host that does not answer is treated: as an InputError, or left out with a warning.
enum class Silence { is_an_error, is_left_out };

/// The hosts have their cores and GPUs, and no ranks yet.
HostLayout probe(const Allocation& allocation, const Options& options, Silence silence);

/// The kind of device to look for.
std::string probed_kind(const Options& options);

/// What `probe` runs on each host.
void probe_command(const Options& options);

}  // namespace viaduct
