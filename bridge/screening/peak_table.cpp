// The peaks of all bridges that share one modal model.
#include "bridge/screening/peak_table.hpp"

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {
namespace {

using enum PeakKind;

/// From values at the ends of cells to bounds within them. They are never above those known.
void bound_cells(const ByPeak<SpeedLanes>& ends, TableBlock::Strip& strip) {
  const auto higher = [](const SpeedLanes& values, int cell) {
    return std::max(values[cell], values[cell + 1]);
  };
  for (int cell = 0; cell < cells_per_block; ++cell) {
    float& of_acceleration = strip.bounds[acceleration][cell];
    float& of_displacement = strip.bounds[displacement][cell];
    of_acceleration = std::min(
        of_acceleration, higher(ends[acceleration], cell) * (1 + strip.modal.acceleration_between));
    of_displacement = std::min(of_displacement, higher(ends[displacement], cell) +
                                                    higher(strip.modal.displacement_between, cell));
  }
}

void gather_bounds(TableBlock& block) {
  block.bounds = {};
  for (const TableBlock::Strip& strip : block.strips) {
    for (const PeakKind kind : {displacement, acceleration})
      std::ranges::transform(block.bounds[kind], strip.bounds[kind], block.bounds[kind].begin(),
                             std::ranges::max);
  }
}

}  // namespace

PeakTable::PeakTable(const Study& study, ModalSolver& solver, const BridgeSample& bridge)
    : study_(&study),
      solver_(&solver),
      unit_{.structure = bridge.structure, .model = bridge.model, .mass = 1, .scale = 1},
      longest_time_(unit_.sweep_rule().longest_time),
      bounds_(study, bridge.model) {}

// The first and the last node of a level lie just within it, also once their speed is rounded.
double PeakTable::speed_at(int per_level, int cell, int node) const {
  constexpr double inset = 2e-4;
  const double cells = cells_per_block * per_level;
  const double level = std::floor(cell / cells);
  const double share = (cell + static_cast<double>(node) / gaps_per_cell) / cells - level;
  return std::exp2((level + std::clamp(share, inset, 1 - inset)) / levels_per_halving) /
         longest_time_;
}

auto PeakTable::end_speeds(const TableBlock& block) const {
  std::array<double, SpeedLanes().size()> speeds{};
  const int first = block.number * cells_per_block;
  for (int cell = 0; cell < cells_per_block; ++cell)
    speeds[cell] = speed_at(block.per_level, first + cell, 0);
  speeds.back() = speed_at(block.per_level, first + cells_per_block - 1, gaps_per_cell);
  return speeds;
}

TableBlock& PeakTable::block(double damping_ratio, int per_level, int number) {
  const auto [known, is_new] = blocks_.try_emplace({damping_ratio, per_level, number});
  TableBlock& block = known->second;
  if (!is_new) return block;
  block = {damping_ratio, per_level, number, {}, {}};
  SpeedLanes speeds{};
  std::ranges::transform(end_speeds(block), speeds.begin(),
                         [](double speed) { return static_cast<float>(speed); });
  block.envelopes = bounds_.envelopes(speeds, damping_ratio);
  for (const PeakBounds& modal : bounds_.peaks(speeds, damping_ratio, block.envelopes)) {
    TableBlock::Strip& strip = block.strips.emplace_back(modal);
    for (SpeedLanes& bounds : strip.bounds) std::fill_n(bounds.begin(), cells_per_block, HUGE_VALF);
    bound_cells({{modal.displacement, modal.acceleration}}, strip);
  }
  gather_bounds(block);
  return block;
}

const std::vector<SpeedLanes>& PeakTable::inertias(TableBlock& block, Effect effect) const {
  std::vector<SpeedLanes>& of_trains = block.inertias[effect];
  if (!of_trains.empty()) return of_trains;
  const std::size_t trains = study_->trains.size();
  of_trains.resize(trains + 1);
  for (std::size_t strip = 0;
       const SpeedLanes& found : bounds_.inertias(effect, block.damping_ratio, block.envelopes)) {
    for (SpeedLanes* most : {&of_trains[strip++ % trains], &of_trains.back()})
      std::ranges::transform(*most, found, most->begin(), std::ranges::max);
  }
  return of_trains;
}

void PeakTable::tighten(TableBlock& block, int number, int cell) {
  TableBlock::Strip& strip = block.strips[number];
  if (!std::exchange(strip.has_ends, true)) {
    bound_cells(simulate(block.damping_ratio, number, end_speeds(block)), strip);
    return gather_bounds(block);
  }
  std::array<double, SpeedLanes().size()> speeds{};
  for (int node = 0; node <= gaps_per_cell; ++node)
    speeds[node] = speed_at(block.per_level, block.number * cells_per_block + cell, node);
  auto& nodes = strip.nodes[cell] =
      std::make_unique<ByPeak<SpeedLanes>>(simulate(block.damping_ratio, number, speeds));
  for (const PeakKind kind : {displacement, acceleration}) {
    float& bound = strip.bounds[kind][cell];
    for (float& peak : (*nodes)[kind]) peak = std::min(peak, bound);
    bound = std::ranges::max((*nodes)[kind]);
  }
  gather_bounds(block);
}

ByPeak<SpeedLanes> PeakTable::simulate(double damping_ratio, int strip,
                                       const std::array<double, SpeedLanes().size()>& speeds) {
  unit_.damping_ratio = damping_ratio;
  std::vector<Lane> lanes;
  lanes.reserve(speeds.size());
  for (const double speed : speeds)
    lanes.push_back({0, static_cast<std::uint32_t>(lanes.size()), speed / kmh});
  Peaks peaks;
  peaks.resize(1, lanes.size());
  const std::size_t trains = study_->trains.size();
  solver_->solve({&unit_, 1}, study_->trains[strip % trains], lanes, peaks, strip / trains);
  ByPeak<SpeedLanes> found{};
  std::ranges::copy(peaks.displacements, found[displacement].begin());
  std::ranges::copy(peaks.accelerations, found[acceleration].begin());
  return found;
}

}  // namespace viaduct::bridge
