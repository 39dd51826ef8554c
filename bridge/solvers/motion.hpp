// The whole history of the modes in one crossing, where a sweep keeps only two peaks.
#pragma once

#include <cstddef>
#include <span>

#include "bridge/decks/deck.hpp"
#include "bridge/solvers/force_table.hpp"
#include "compute/channel_sweep.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {

/// The modal response of the normalised structure, with a row for each step of the grid.
struct Motion {
  Grid grid{};
  double time_step = 0;
  ModalRows displacements;
  /// Times the step squared. After the steps' rows come those of the table's corners.
  ModalRows accelerations;
};

/// By the sweep's own recurrence.
void trace(const BridgeSample& bridge, const ForceTable& forces, double step, double speed,
           Motion& motion);

/// The same steps for some speeds at once, as many as it has lanes at most. Spare lanes repeat the
/// last.
LaneRecurrence recurrence_at(const BridgeSample& bridge, const ForceTable& forces, double step,
                             std::span<const double> speeds);

/// From a solver's record, whose rows are so wide and start at the first axle's entry: the columns
/// from `first` on, each times its factor.
void replay(std::span<const float> record, std::size_t row_width, std::size_t first,
            std::span<const float> factors, ModalRows& rows);

/// The step of a crawl, and of the tables of corrections.
double crawl_step(const ModalModel& model, const Train& train);

/// The motion under a train that crawls, which has no accelerations. So many attachments follow
/// the modes, and give no force. A stage of zeros follows its rows.
Motion crawl(const ModalModel& model, const ForceTable& forces, double step,
             std::size_t attachments);

/// Where the rows of one grid lie in another whose steps are no shorter.
inline RowMap row_map(Grid fine, Grid coarse) {
  return {coarse.row_at(fine.travelled(0)), fine.step / coarse.step};
}

/// Prepares a motion's displacements for a search, in the stages of the crawl on its route.
void enclose_displacements(Motion& motion, const Motion& at_rest);
void enclose_accelerations(Motion& motion);

}  // namespace viaduct::bridge
