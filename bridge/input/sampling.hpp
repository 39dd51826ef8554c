// The [sampling] table of a case.
#pragma once

#include <cstdint>

#include "bridge/input/bridge_case.hpp"
#include "formats/casefile/case_table.hpp"

namespace viaduct::bridge {

constexpr std::int64_t max_samples = 1'000'000'000;

/// A file's columns replace the properties that have been read so far.
void read_sampling(const CaseTable& root, BridgeCase& result);

/// Reject the key unless something is random, and unless all that is has a distribution.
void need_chance(const CaseValue& key, const Study& study);
void need_distributions(const CaseValue& key, const Study& study);

/// Whether crossings.csv is short enough, also if a precision makes the samples grow.
bool writes_crossings_unasked(const Study& study);

/// Draws the first samples, so that most faults show before any rank starts.
void preview_samples(const BridgeCase& bridge_case);

/// Of one of the study's samples, or of `mean_sample`.
Properties properties_of_sample(const BridgeCase& bridge_case, std::int64_t sample);

}  // namespace viaduct::bridge
