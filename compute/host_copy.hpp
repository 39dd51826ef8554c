// A copy for a device to fetch.
#pragma once

#include <cstddef>

namespace viaduct {

/// As memcpy, but its stores pass by the cache, from which a GPU's bus is slow to take them. `to`
/// is aligned to 64 bytes.
void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes);

}  // namespace viaduct
