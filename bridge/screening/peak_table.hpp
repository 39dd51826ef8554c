// The peaks of all bridges that share one modal model, simulated only where a search needs them.
//
// A peak is (load factor / mass) F(speed / scale, damping), and a displacement has 1 / scale^2 too.
// Each cell of F's table starts as a bound from the modes' envelopes. A search tightens it in two
// stages: the ends of a block of cells are simulated, and then the nodes within one cell. No stage
// may raise a value, so the answer to a search does not depend on the searches before it.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "bridge/screening/modal_bounds.hpp"
#include "bridge/solvers/modal_solver.hpp"

namespace viaduct::bridge {

/// A block's ends and a cell's nodes each fill the lanes of one vector.
constexpr int cells_per_block = speed_lanes - 1, gaps_per_cell = cells_per_block;

/// Which of a crossing's two peaks.
enum class PeakKind { displacement, acceleration };

/// A value for each of the two peaks.
template <class T>
struct ByPeak : std::array<T, 2> {
  T& operator[](PeakKind kind) { return this->data()[static_cast<std::size_t>(kind)]; }
  const T& operator[](PeakKind kind) const { return this->data()[static_cast<std::size_t>(kind)]; }
};

/// Some cells side by side, at one damping, under all trains. Peaks are the normalised structure's.
struct TableBlock {
  /// What is known of one peak under one train on one route.
  struct Strip {
    SpeedLanes bounds{};  ///< of each cell
    /// Within a cell, the peak rises above both ends by at most this share and this amount.
    float rise_share = 0;
    SpeedLanes rises{};
    SpeedLanes ends{};        ///< of the cells, but no lower than the floor
    float floor = HUGE_VALF;  ///< of the run that simulated them
    std::array<std::unique_ptr<SpeedLanes>, cells_per_block> nodes{};  ///< null until simulated

    /// Whether the higher of the cell's ends is known.
    [[nodiscard]] bool has_ends(int cell) const {
      return floor == 0 || std::max(ends[cell], ends[cell + 1]) > floor;
    }
  };

  double damping_ratio = 0;
  int per_level = 1;  ///< blocks
  int number = 0;
  ByPeak<SpeedLanes> bounds{};          ///< of each cell, under any train
  ByPeak<std::vector<Strip>> strips;    ///< by route, and then by train
  std::vector<SpeedLanes> envelopes{};  ///< of the modes, as `ModalBounds` gives them
  /// As `ModalBounds` gives them, but for each train on any route, and lastly for any train.
  std::map<Effect, std::vector<SpeedLanes>> inertias{};
};

/// The table of one modal model. Its arguments must outlive it.
class PeakTable {
 public:
  /// Of any bridge that has the model.
  PeakTable(const Study& study, ModalSolver& solver, const BridgeSample& bridge);

  /// Where a speed over a scale lies, in step levels. No block spans two, so each takes one table
  /// of forces.
  [[nodiscard]] double level_of(double speed) const { return -level_height(speed * longest_time_); }
  /// The speed over the scale at a node of a cell. Cells count through all blocks.
  [[nodiscard]] double speed_at(int per_level, int cell, int node) const;

  /// It stays where it is.
  TableBlock& block(double damping_ratio, int per_level, int number);

  [[nodiscard]] const ModalBounds& modal_bounds() const { return bounds_; }
  [[nodiscard]] int strips() const { return static_cast<int>(bounds_.forcings()); }

  /// Takes a cell of one strip to its next stage, or only shows that it is under the value of
  /// interest.
  void tighten(PeakKind kind, TableBlock& block, int number, int cell, float of_interest);
  const std::vector<SpeedLanes>& inertias(TableBlock& block, Effect effect) const;

 private:
  /// No peak is lower than the floor.
  SpeedLanes simulate(PeakKind kind, double damping_ratio, int strip,
                      const std::array<double, speed_lanes>& speeds, float floor);
  [[nodiscard]] auto end_speeds(const TableBlock& block) const;

  const Study* study_;
  ModalSolver* solver_;
  BridgeSample unit_;  // the normalised structure as a bridge
  double longest_time_;
  ModalBounds bounds_;
  std::map<std::tuple<double, int, int>, TableBlock> blocks_;
};

}  // namespace viaduct::bridge
