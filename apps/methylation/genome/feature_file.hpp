// Genes or other features from a GTF, GFF3 or BED file or a table, plain or gzipped.
#pragma once

#include <filesystem>
#include <limits>

#include "apps/methylation/genome/chromosome.hpp"

namespace viaduct::methylation {

/// A transcript of a GTF file reaches over all its rows, and GFF3 gives its genes alone. Any
/// fault is an InputError.
FeatureLists read_features(const std::filesystem::path& file,
                           long max_rows = std::numeric_limits<long>::max());

}  // namespace viaduct::methylation
