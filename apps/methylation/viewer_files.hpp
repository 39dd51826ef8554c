// The reads that the report's viewer shows: inside the page, or in scripts beside it.
#pragma once

#include "apps/methylation/report.hpp"
#include "formats/report/summary_parts.hpp"
#include "formats/result_files.hpp"

namespace viaduct::methylation {

/// All that `write_viewer_files` may write.
std::span<const std::string> viewer_file_names();

/// Returns what viewer/reads.js needs in the page: each chromosome's tiles, and either their reads
/// or the files that have them. A file tells the page the stamp, by which it knows its own.
Json write_viewer_files(std::span<const Methylome> samples,
                        std::span<const DmrOutcome::Chromosome> chromosomes,
                        const std::string& stamp, int threads, ResultFiles& files);

}  // namespace viaduct::methylation
