// Searches a table of peaks for the crossings that can decide one bridge's results.
#pragma once

#include <optional>
#include <vector>

#include "bridge/model/speed_band.hpp"
#include "bridge/screening/peak_table.hpp"

namespace viaduct::bridge {

/// A crossing that is worth simulating, and its peak as the table has it.
struct Suspect {
  int train = 0, route = 0;
  double speed_kmh = 0;
  double below_kmh = 0;  ///< the node before it, or 0 at the study's lowest speed
  double peak = 0;
  double must_exceed = -1, ceiling = HUGE_VAL;  ///< what the search relies on, of its acceleration
  bool is_simulated = false;  ///< the table has run this very crossing, and it is clearly too high

  [[nodiscard]] bool is_contradicted_by(double simulated) const {
    return simulated <= must_exceed || simulated > ceiling;
  }
};

/// Branch and bound over the cells that one bridge's speeds cover. Its arguments must outlive it.
class TableSearch {
 public:
  /// If it `interpolates`, it takes the two rows of damping that other bridges share, and else its
  /// own.
  TableSearch(const Study& study, PeakTable& table, const BridgeSample& bridge, bool interpolates);

  /// The crossing with the largest peak, at speeds up to this one.
  Suspect highest(PeakKind kind, double up_to_kmh);

  /// Adds each crossing whose acceleration may be the first above the limit, by rising speed, up to
  /// one that must be. The table is taken to be off by `doubt` times its usual error.
  /// With no train, under any.
  void add_first_above(double limit, double doubt, std::optional<int> train,
                       std::vector<Suspect>& suspects);

  /// The cells within a window in which a train's acceleration may be above the limit.
  std::vector<SpeedBand> bands_above(double limit, int train, SpeedBand window);
  /// A train's largest acceleration in each cell. It is an upper bound where no search has
  /// simulated it, unless all are to be simulated.
  std::vector<std::pair<SpeedBand, float>> accelerations(int train, bool simulates_all);

  /// The most that the deck's motion adds to a load effect, at the ends of the cells between two
  /// speeds. With no train, under any. Uplift is given as its utilisation.
  [[nodiscard]] double inertia(Effect effect, std::optional<int> train, double from_kmh,
                               double to_kmh) const;

 private:
  /// One block in the row of the lower damping, and in that of the higher.
  using BlockPair = std::array<TableBlock*, 2>;
  /// A place in the table, and the value there. Of equal values, the first place is the greater.
  struct Found {
    float value = -1;
    int cell = 0, strip = 0;
    double node = 0;

    bool operator<(const Found& other) const {
      return std::tie(value, other.cell, other.strip, other.node) <
             std::tie(other.value, cell, strip, node);
    }
  };

  [[nodiscard]] float mix(float low, float high) const {
    return (1 - share_) * low + share_ * high;
  }
  /// In cells from the first block's start.
  [[nodiscard]] double place_of(double speed_kmh) const;
  [[nodiscard]] double speed_kmh_at(int cell, int node) const;
  [[nodiscard]] double factor(PeakKind kind) const;
  [[nodiscard]] Suspect suspect_at(const Found& found, PeakKind kind, double up_to_kmh) const;

  [[nodiscard]] float bound(PeakKind kind, int cell) const;
  [[nodiscard]] float bound(PeakKind kind, int cell, int strip) const;
  [[nodiscard]] bool has_nodes(PeakKind kind, int cell, int strip) const;
  /// What lies well below the value of interest need not be found.
  void tighten(PeakKind kind, int cell, int strip, float of_interest);
  /// Of the simulated ends in a cell's block, up to that place, at the lower damping.
  [[nodiscard]] float highest_end(PeakKind kind, int cell, int strip, double end) const;
  /// Calls `take(found)` for a cell's nodes up to that place, and for the two ends of the search.
  void for_each_node(PeakKind kind, int cell, int strip, double end, const auto& take) const;
  /// The places in a cell whose acceleration reaches a value, by rising speed.
  std::vector<Found> reaching(int cell, double least, std::optional<int> train);
  [[nodiscard]] SpeedBand band_of(int cell) const {
    return {speed_kmh_at(cell, 0), speed_kmh_at(cell + 1, 0)};
  }
  /// The higher acceleration at a cell's two ends, once those have been simulated.
  [[nodiscard]] std::optional<float> higher_end(int cell, int strip) const;
  /// A cell beside one that fails is not worth its nodes.
  bool may_exceed(int cell, int strip, float least, bool follows_a_failure);
  /// Raises the best by the trains that have their nodes, and gives the highest bound of the
  /// others.
  Found visit(PeakKind kind, int cell, double end, Found& best) const;

  const Study* study_;
  PeakTable* table_;
  const BridgeSample* bridge_;
  float share_ = 0;  // of the higher damping
  int per_level_ = 1, first_block_ = 0;
  double start_ = 0, end_ = 0;
  std::vector<BlockPair> blocks_;
  std::vector<SpeedBand> bands_;  // of the cells from the first, once curves are drawn
};

}  // namespace viaduct::bridge
