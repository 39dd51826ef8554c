// Arrays that start on a cache line, so that no vector of their values straddles two.
#pragma once

#include <boost/align/aligned_allocator.hpp>

#include <cstddef>
#include <vector>

namespace viaduct {

constexpr std::size_t cache_line_bytes = 64;

using AlignedFloats =
    std::vector<float, boost::alignment::aligned_allocator<float, cache_line_bytes>>;

}  // namespace viaduct
