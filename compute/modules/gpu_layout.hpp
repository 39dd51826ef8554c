// A sweep laid out for a GPU: one buffer of floats, and one of offsets into it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "compute/sweep.hpp"

namespace viaduct {

/// A run's offsets and counts on a GPU. gpu_sweep.inc reads them as six integers, in this order.
struct RunLayout {
  int table, steps, corners, first_lane, lanes, first_peak;
};

/// A sweep packed for a GPU: one buffer of floats, and each run's offsets into it.
struct GpuLayout {
  static constexpr int group_size = 128;
  static constexpr std::size_t table_alignment = 4;
  static constexpr int groups_for(int lanes) { return (lanes + group_size - 1) / group_size; }

  std::vector<float> inputs;  ///< the sweep's arrays in their order, then its tables
  std::vector<RunLayout> runs;
  int groups = 0;  ///< of threads, for the widest run

  explicit GpuLayout(const Sweep& sweep) {
    std::size_t size =
        2 * sweep.phase_steps.size() + 2 * sweep.frequency_ratios.size() + sweep.shapes.size();
    for (const Run& run : sweep.runs) size += run.forces->values.size() + table_alignment;
    inputs.reserve(size);
    const auto append = [&](const std::vector<float>& part) {
      inputs.insert(inputs.end(), part.begin(), part.end());
    };
    for (const auto* part : {&sweep.frequency_ratios, &sweep.extra_damping, &sweep.shapes,
                             &sweep.phase_steps, &sweep.damping_ratios})
      append(*part);
    int first_peak = 0;
    for (const Run& run : sweep.runs) {
      while (inputs.size() % table_alignment != 0) inputs.push_back(0);
      runs.push_back({static_cast<int>(inputs.size()), run.forces->steps, run.forces->corners,
                      run.first_lane, run.lanes, first_peak});
      append(run.forces->values);
      first_peak += 2 * run.lanes;
      groups = std::max(groups, groups_for(run.lanes));
    }
    // Long crossings start first, so that the last threads to finish have short ones.
    std::ranges::sort(runs, std::greater(), &RunLayout::steps);
  }
};

}  // namespace viaduct
