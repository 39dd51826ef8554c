// A sweep laid out for a GPU: one buffer of floats, and one of offsets into it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "compute/modules/gpu_probes.hpp"
#include "compute/modules/gpu_teams.hpp"
#include "compute/sweep.hpp"

namespace viaduct {

/// A run's offsets and counts on a GPU. The kernels read them as six integers, in this order.
struct RunLayout {
  int table, steps, corners, first_lane, lanes, first_peak;
};

/// A sweep packed for a GPU: one buffer of floats, and each run's offsets into it.
struct GpuLayout {
  static constexpr int group_size = 128;
  static constexpr std::size_t table_alignment = 4;
  static constexpr int groups_for(int lanes) { return (lanes + group_size - 1) / group_size; }

  Teams teams;
  std::vector<float> inputs;  ///< the sweep's arrays in their order, its probes, and its tables
  std::vector<RunLayout> runs;
  int groups = 0;  ///< of threads, for the widest run
  int probes = 0;  ///< their offset; a thread that is alone needs none
  int probe_spacing = 0;

  explicit GpuLayout(const Sweep& sweep) : teams(sweep.width()) {
    const Probes own = teams.members > 1 ? Probes(sweep) : Probes();
    std::size_t size = 2 * sweep.phase_steps.size() + 2 * sweep.frequency_ratios.size() +
                       sweep.shapes.size() + own.pairs.size() + table_alignment;
    for (const Run& run : sweep.runs) size += run.forces->values.size() + table_alignment;
    inputs.reserve(size);
    for (const auto* part : {&sweep.frequency_ratios, &sweep.extra_damping, &sweep.shapes,
                             &sweep.phase_steps, &sweep.damping_ratios})
      inputs.insert(inputs.end(), part->begin(), part->end());
    probes = add_table(own.pairs);
    probe_spacing = own.spacing;
    int first_peak = 0;
    for (const Run& run : sweep.runs) {
      runs.push_back({add_table(run.forces->values), run.forces->steps, run.forces->corners,
                      run.first_lane, run.lanes, first_peak});
      first_peak += 2 * run.lanes;
      groups = std::max(groups, teams.groups_for(run.lanes));
    }
    // Long crossings start first, so that the last threads to finish have short ones.
    std::ranges::sort(runs, std::greater(), &RunLayout::steps);
  }

 private:
  int add_table(std::span<const float> values) {
    while (inputs.size() % table_alignment != 0) inputs.push_back(0);
    const auto offset = static_cast<int>(inputs.size());
    inputs.insert(inputs.end(), values.begin(), values.end());
    return offset;
  }
};

}  // namespace viaduct
