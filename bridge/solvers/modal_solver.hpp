// The modal method: sorts crossings into sweeps, has them run, and scales their peaks.
#pragma once

#include <cstdint>

#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include <optional>
#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"
#include "bridge/solvers/kernels.hpp"
#include "bridge/solvers/peaks.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {

/// The part of some crossings that is wanted: one route, and peaks above two floors. A lower peak
/// may be given as its floor.
struct Selection {
  std::size_t route = 0;
  float displacement_floor = 0, acceleration_floor = 0;
};

/// Solves crossings of constant moving loads by modal superposition, in sweeps.
/// The study must outlive it.
class ModalSolver {
 public:
  ModalSolver(const Study& study, Sweeper sweeper) : study_(&study), sweeper_(std::move(sweeper)) {}

  /// At the study's speeds. `trains` is a part of the study's.
  void solve(std::span<const BridgeSample> samples, std::span<const Train> trains, Peaks& peaks);
  /// At any speeds, under one of the study's trains.
  void solve(std::span<const BridgeSample> samples, const Train& train, std::span<const Lane> lanes,
             Peaks& peaks, std::optional<Selection> selection = {});

 private:
  struct Prepared;
  struct Group;
  using StepLevelRange = std::map<int, std::vector<Lane>>;

  void solve_group(std::span<const BridgeSample> samples, const StepLevelRange& step_levels,
                   std::span<const Train> trains, std::optional<Selection> selection, Peaks& peaks);
  std::shared_ptr<const Prepared> prepared(const SharedModel& model);
  void run(Group& group, Peaks& peaks);
  std::shared_ptr<ForceTable> table(const Group& group, std::size_t route, const Train& train,
                                    int step_level);

  const Study* study_;
  Sweeper sweeper_;
  std::shared_ptr<const Structure> structure_;  // whose tables are kept
  std::map<std::tuple<SharedModel, std::size_t, const Train*, int>, std::shared_ptr<ForceTable>>
      tables_;
  std::map<SharedModel, std::shared_ptr<const Prepared>> prepared_;
  std::size_t table_values_ = 0;
  std::vector<float> unit_peaks_;
};

}  // namespace viaduct::bridge
