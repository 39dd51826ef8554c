// One server's place among those that hold matrices together.
#pragma once

#include <cstdint>
#include <memory>

#include "algebra/panel_broadcaster.hpp"
#include "algebra/partition.hpp"
#include "algebra/team.hpp"
#include "compute/device.hpp"

namespace viaduct {

/// One server's place in a process grid, with its team, its partition and its stream.
/// The device must outlive it, and it must outlive its matrices.
struct ServerGrid {
  explicit ServerGrid(Device& device, std::unique_ptr<Team> its_team = team_of_one(),
                      std::int64_t tile = longest_side, Transport shortest = Transport::nccl)
      : team(std::move(its_team)),
        partition(Partition::grid(team->size(), team->rank(), tile)),
        stream(device.stream()),
        panel_stream(device.stream()),
        along_row(team->split(partition.rows.holder), *panel_stream, shortest),
        along_column(team->split(partition.columns.holder), *panel_stream, shortest),
        to_all(team->split(0), *panel_stream, shortest) {}

  /// For all members at once, before the end.
  void release_panels() {
    for (PanelBroadcaster* broadcaster : {&along_row, &along_column, &to_all})
      broadcaster->release();
  }

  std::unique_ptr<Team> team;
  Partition partition;
  std::unique_ptr<Stream> stream, panel_stream;
  PanelBroadcaster along_row, along_column, to_all;
  std::int64_t products = 0;  ///< so far
};

}  // namespace viaduct
