// The peaks of all bridges that share one modal model.
#include "bridge/screening/peak_table.hpp"

#include <algorithm>
#include <cmath>

namespace viaduct::bridge {
namespace {

using enum PeakKind;

/// From values at the ends of cells to bounds within them. They are never above those known.
void bound_cells(const SpeedLanes& ends, TableBlock::Strip& strip) {
  for (int cell = 0; cell < cells_per_block; ++cell) {
    strip.bounds[cell] =
        std::min(strip.bounds[cell], std::max(ends[cell], ends[cell + 1]) * (1 + strip.rise_share) +
                                         std::max(strip.rises[cell], strip.rises[cell + 1]));
  }
}

TableBlock::Strip first_strip(const SpeedLanes& ends, float rise_share, const SpeedLanes& rises) {
  TableBlock::Strip strip{.rise_share = rise_share, .rises = rises};
  std::fill_n(strip.bounds.begin(), cells_per_block, HUGE_VALF);
  bound_cells(ends, strip);
  return strip;
}

void gather_bounds(PeakKind kind, TableBlock& block) {
  SpeedLanes& most = block.bounds[kind] = {};
  for (const TableBlock::Strip& strip : block.strips[kind])
    std::ranges::transform(most, strip.bounds, most.begin(), std::ranges::max);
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
  std::array<double, speed_lanes> speeds{};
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
    block.strips[displacement].push_back(
        first_strip(modal.displacement, 0, modal.displacement_between));
    block.strips[acceleration].push_back(
        first_strip(modal.acceleration, modal.acceleration_between, {}));
  }
  for (const PeakKind kind : {displacement, acceleration}) gather_bounds(kind, block);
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

// A floor spares a run most of its search along the deck. A cell that it leaves in doubt is run
// again without, so the floor changes no value that a search ends with.
void PeakTable::tighten(PeakKind kind, TableBlock& block, int number, int cell, float of_interest) {
  TableBlock::Strip& strip = block.strips[kind][number];
  if (!strip.has_ends(cell)) {
    constexpr float just_under = 0.99F;  // so that a search with a wider margin can use them too
    const float harmless = (of_interest - std::ranges::max(strip.rises)) / (1 + strip.rise_share);
    strip.floor = std::isinf(strip.floor) ? std::max(0.0F, just_under * harmless) : 0;
    strip.ends = simulate(kind, block.damping_ratio, number, end_speeds(block), strip.floor);
    bound_cells(strip.ends, strip);
    return gather_bounds(kind, block);
  }
  std::array<double, speed_lanes> speeds{};
  for (int node = 0; node <= gaps_per_cell; ++node)
    speeds[node] = speed_at(block.per_level, block.number * cells_per_block + cell, node);
  const auto [lower_end, higher_end] = std::minmax(strip.ends[cell], strip.ends[cell + 1]);
  const float floor = lower_end > strip.floor ? 0.9F * lower_end : 0.6F * higher_end;
  SpeedLanes nodes = simulate(kind, block.damping_ratio, number, speeds, floor);
  if (floor > 0 && std::ranges::min(nodes) == floor)
    nodes = simulate(kind, block.damping_ratio, number, speeds, 0);
  for (float& peak : nodes) peak = std::min(peak, strip.bounds[cell]);
  strip.bounds[cell] = std::ranges::max(nodes);
  strip.nodes[cell] = std::make_unique<SpeedLanes>(nodes);
  gather_bounds(kind, block);
}

SpeedLanes PeakTable::simulate(PeakKind kind, double damping_ratio, int strip,
                               const std::array<double, speed_lanes>& speeds, float floor) {
  unit_.damping_ratio = damping_ratio;
  std::vector<Lane> lanes;
  lanes.reserve(speeds.size());
  for (const double speed : speeds)
    lanes.push_back({0, static_cast<std::uint32_t>(lanes.size()), speed / kmh});
  Peaks peaks;
  peaks.resize(1, lanes.size());
  const std::size_t trains = study_->trains.size();
  constexpr float rounding = 1e-5F;  // of a floor, on its way to the kernel's units and back
  ByPeak<float> floors{{HUGE_VALF, HUGE_VALF}};
  floors[kind] = (1 - rounding) * floor;
  solver_->solve({&unit_, 1}, study_->trains[strip % trains], lanes, peaks,
                 Selection{strip / trains, floors[displacement], floors[acceleration]});
  SpeedLanes found{};
  std::ranges::transform(kind == displacement ? peaks.displacements : peaks.accelerations,
                         found.begin(), [=](float peak) { return std::max(peak, floor); });
  return found;
}

}  // namespace viaduct::bridge
