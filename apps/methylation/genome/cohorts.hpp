// From samples that were read one by one to chromosomes that hold them all.
#pragma once

#include <optional>

#include "apps/methylation/genome/search.hpp"

namespace viaduct::methylation {

/// By their keys, each as most of the samples spell it, or in a tie at greater length.
std::map<std::string, std::string> chromosome_names(std::span<const Methylome> samples);

/// An empty one if the sample lacks that chromosome.
std::shared_ptr<const Pileup> pileup_on(const std::string& key, const Methylome& sample);

/// Of those samples, with the cases first. It has none if a group lacks the chromosome.
Cohort cohort_on(const std::string& key, std::span<const Methylome> samples,
                 std::span<const std::size_t> chosen, std::size_t cases);

/// The place in the cohorts of a sample that has no position in common with the other group.
std::optional<std::size_t> find_stranger(std::span<const Cohort> cohorts, std::size_t samples);

/// For each sample, the share of the compared sites at which it counts, judged by the first of each
/// chromosome. It is empty if none is compared.
std::vector<double> shares_of_sites(std::span<const Cohort> cohorts, const DmrRules& rules);

}  // namespace viaduct::methylation
