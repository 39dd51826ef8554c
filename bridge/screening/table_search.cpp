// Searches a table of peaks for the crossings that can decide one bridge's results.
#include "bridge/screening/table_search.hpp"

#include <algorithm>
#include <cmath>
#include "bridge/solvers/effect_bounds.hpp"

namespace viaduct::bridge {
namespace {

/// Rows of damping lie evenly in the logarithm of damping plus this, which gives a row to none.
constexpr double damping_offset = 0.001;
constexpr double rows_per_doubling = 4;
/// The usual most by which a value of the table is off, between rows and in a row of its own.
constexpr double interpolation_error = 0.005, rounding_error = 0.0005;

double damping_of_row(double row) {
  return damping_offset * (std::exp2(row / rows_per_doubling) - 1);
}

/// So that a cell is about as wide as the narrowest resonance, which has the damping ratio's width.
int blocks_per_level(double damping_ratio) {
  constexpr double enough_for_one = 0.0099;
  constexpr double min_width = 0.001;
  return static_cast<int>(std::ceil(enough_for_one / std::max(damping_ratio, min_width)));
}

}  // namespace

// A resonance peak falls about as the root of the damping, so it is nearly linear in the share.
TableSearch::TableSearch(const Study& study, PeakTable& table, const BridgeSample& bridge,
                         bool interpolates)
    : study_(&study), table_(&table), bridge_(&bridge) {
  double low = bridge.damping_ratio;
  double high = low;
  if (interpolates) {
    const double row = std::floor(rows_per_doubling * std::log2(1 + low / damping_offset));
    const auto weight = [](double damping) { return 1 / std::sqrt(damping + damping_offset); };
    low = damping_of_row(row);
    high = damping_of_row(row + 1);
    share_ = static_cast<float>(std::clamp(
        (weight(bridge.damping_ratio) - weight(low)) / (weight(high) - weight(low)), 0.0, 1.0));
  }
  per_level_ = blocks_per_level(low);
  first_block_ = static_cast<int>(std::floor(place_of(study.speeds_kmh.front()) / cells_per_block));
  start_ = std::max(0.0, place_of(study.speeds_kmh.front()));
  end_ = std::max(start_, place_of(study.speeds_kmh.back()));
  blocks_.resize(static_cast<std::size_t>(end_) / cells_per_block + 1);
  for (int number = first_block_; BlockPair & pair : blocks_) {
    pair = {&table.block(low, per_level_, number), &table.block(high, per_level_, number)};
    ++number;
  }
}

double TableSearch::place_of(double speed_kmh) const {
  return cells_per_block *
         (per_level_ * table_->level_of(bridge_->speed(speed_kmh) / bridge_->scale) - first_block_);
}

double TableSearch::speed_kmh_at(int cell, int node) const {
  const double speed = table_->speed_at(per_level_, first_block_ * cells_per_block + cell, node);
  return std::round(1000 * speed * bridge_->scale / bridge_->speed(1)) / 1000;
}

double TableSearch::factor(PeakKind kind) const {
  return bridge_->load_factor /
         (kind == PeakKind::acceleration ? bridge_->mass : bridge_->stiffness());
}

Suspect TableSearch::suspect_at(const Found& found, PeakKind kind, double up_to_kmh) const {
  const double lowest = study_->speeds_kmh.front();
  const double peak = factor(kind) * found.value;
  const auto [route, train] = std::div(found.strip, static_cast<int>(study_->trains.size()));
  if (found.node == (start_ - found.cell) * gaps_per_cell) return {train, route, lowest, 0, peak};
  const int node = static_cast<int>(std::ceil(found.node));
  const double speed_kmh = node == found.node
                               ? std::clamp(speed_kmh_at(found.cell, node), lowest, up_to_kmh)
                               : up_to_kmh;
  const double below_kmh = node > 0 ? speed_kmh_at(found.cell, node - 1)
                                    : speed_kmh_at(found.cell - 1, gaps_per_cell - 1);
  if (speed_kmh <= lowest) return {train, route, speed_kmh, 0, peak};
  constexpr double rounding_kmh = 0.001;  // which can bring the node below up to the highest speed
  return {train, route, speed_kmh, std::max(lowest, std::min(below_kmh, speed_kmh - rounding_kmh)),
          peak};
}

float TableSearch::bound(PeakKind kind, int cell) const {
  const auto [low, high] = blocks_[cell / cells_per_block];
  return mix(low->bounds[kind][cell % cells_per_block], high->bounds[kind][cell % cells_per_block]);
}

float TableSearch::bound(PeakKind kind, int cell, int strip) const {
  const auto [low, high] = blocks_[cell / cells_per_block];
  return mix(low->strips[kind][strip].bounds[cell % cells_per_block],
             high->strips[kind][strip].bounds[cell % cells_per_block]);
}

bool TableSearch::has_nodes(PeakKind kind, int cell, int strip) const {
  const auto [low, high] = blocks_[cell / cells_per_block];
  return low->strips[kind][strip].nodes[cell % cells_per_block] &&
         high->strips[kind][strip].nodes[cell % cells_per_block];
}

// The row that is further behind goes first. Rows that many bridges share need a lower floor.
void TableSearch::tighten(PeakKind kind, int cell, int strip, float of_interest) {
  const auto [low, high] = blocks_[cell / cells_per_block];
  const int own = cell % cells_per_block;
  const TableBlock::Strip& of_low = low->strips[kind][strip];
  const bool is_high =
      of_low.nodes[own] || (of_low.has_ends(own) && !high->strips[kind][strip].has_ends(own));
  table_->tighten(kind, is_high ? *high : *low, strip, own,
                  (low == high ? 1 : 0.55F) * of_interest);
}

float TableSearch::highest_end(PeakKind kind, int cell, int strip, double end) const {
  const TableBlock::Strip& known = blocks_[cell / cells_per_block][0]->strips[kind][strip];
  float most = 0;
  for (int place = cell - cell % cells_per_block; const float peak : known.ends) {
    if (place >= start_ && place <= end && peak > known.floor) most = std::max(most, peak);
    ++place;
  }
  return most;
}

void TableSearch::for_each_node(PeakKind kind, int cell, int strip, double end,
                                const auto& take) const {
  const auto [low, high] = blocks_[cell / cells_per_block];
  const SpeedLanes& lows = *low->strips[kind][strip].nodes[cell % cells_per_block];
  const SpeedLanes& highs = *high->strips[kind][strip].nodes[cell % cells_per_block];
  const auto value = [&](int node) { return mix(lows[node], highs[node]); };
  const auto take_between = [&](double node) {
    const int before = std::min(static_cast<int>(node), gaps_per_cell - 1);
    take(Found{std::lerp(value(before), value(before + 1), static_cast<float>(node - before)), cell,
               strip, node});
  };
  const double first = (start_ - cell) * gaps_per_cell;
  const double last = (end - cell) * gaps_per_cell;
  if (first >= 0) take_between(first);
  for (int node = first < 0 ? 0 : static_cast<int>(first) + 1; node <= gaps_per_cell && node < last;
       ++node)
    take(Found{value(node), cell, strip, static_cast<double>(node)});
  if (last <= gaps_per_cell) take_between(last);
}

TableSearch::Found TableSearch::visit(PeakKind kind, int cell, double end, Found& best) const {
  Found open{.value = -2};
  for (int strip = 0; strip < table_->strips(); ++strip) {
    const float most = bound(kind, cell, strip);
    if (most < best.value) continue;
    if (has_nodes(kind, cell, strip)) {
      for_each_node(kind, cell, strip, end,
                    [&](const Found& found) { best = std::max(best, found); });
    } else if (most > open.value) {
      open = {most, cell, strip};
    }
  }
  return open;
}

// A cell's `reach` may be out of date, and so too high. It is tightened only once that is not so.
Suspect TableSearch::highest(PeakKind kind, double up_to_kmh) {
  const double end = std::clamp(place_of(up_to_kmh), start_, end_);
  const auto first = static_cast<int>(start_);
  std::vector<float> reach(static_cast<int>(end) + 1 - first);
  for (int i = 0; i < std::ssize(reach); ++i) reach[i] = bound(kind, first + i);
  Found best;
  float likely = 0;  // the highest peak so far at the end of a cell
  for (auto top = std::ranges::max_element(reach); *top >= best.value;
       top = std::ranges::max_element(reach)) {
    const int cell = first + static_cast<int>(top - reach.begin());
    const Found open = visit(kind, cell, end, best);
    if (open.value >= *top && open.value >= best.value) {
      tighten(kind, cell, open.strip, std::max(best.value, likely));
      likely = std::max(likely, highest_end(kind, cell, open.strip, end));
    }
    *top = open.value;
  }
  return suspect_at(best, kind, up_to_kmh);
}

std::vector<TableSearch::Found> TableSearch::reaching(int cell, double least,
                                                      std::optional<int> train) {
  constexpr PeakKind kind = PeakKind::acceleration;
  std::vector<Found> near;
  const int stride = train ? static_cast<int>(study_->trains.size()) : 1;
  for (int strip = train.value_or(0); strip < table_->strips(); strip += stride) {
    while (bound(kind, cell, strip) >= least && !has_nodes(kind, cell, strip))
      tighten(kind, cell, strip, static_cast<float>(least));
    if (bound(kind, cell, strip) < least) continue;
    for_each_node(kind, cell, strip, end_, [&](const Found& found) {
      if (found.value >= least) near.push_back(found);
    });
  }
  std::ranges::sort(near, {},
                    [](const Found& found) { return std::pair(found.node, found.strip); });
  return near;
}

void TableSearch::add_first_above(double limit, double doubt, std::optional<int> train,
                                  std::vector<Suspect>& suspects) {
  constexpr PeakKind kind = PeakKind::acceleration;
  const double error =
      doubt * (blocks_[0][0] == blocks_[0][1] ? rounding_error : interpolation_error);
  const double may = (1 - error) * limit / factor(kind);
  const double must = (1 + error) * limit / factor(kind);
  for (auto cell = static_cast<int>(start_); cell <= end_; ++cell) {
    if (bound(kind, cell) < may) continue;
    const std::vector<Found> near = reaching(cell, may, train);
    // Another train or route may pass the limit earlier in the same gap between two nodes.
    const auto sure =
        std::ranges::find_if(near, [=](const Found& found) { return found.value > must; });
    for (const Found& found : near) {
      if (sure != near.end() && found.node > sure->node) break;
      Suspect& suspect = suspects.emplace_back(suspect_at(found, kind, study_->speeds_kmh.back()));
      suspect.ceiling = (1 + error) * suspect.peak;
      if (found.value <= must) continue;
      suspect.must_exceed = limit;
      suspect.is_simulated = blocks_[0][0] == blocks_[0][1] && found.node == std::floor(found.node);
    }
    if (sure != near.end()) return;
  }
}

std::optional<float> TableSearch::higher_end(int cell, int strip) const {
  const int own = cell % cells_per_block;
  const auto [low, high] = blocks_[cell / cells_per_block];
  const TableBlock::Strip& lows = low->strips[PeakKind::acceleration][strip];
  const TableBlock::Strip& highs = high->strips[PeakKind::acceleration][strip];
  if (!lows.has_ends(own) || !highs.has_ends(own)) return std::nullopt;
  return std::max(mix(lows.ends[own], highs.ends[own]),
                  mix(lows.ends[own + 1], highs.ends[own + 1]));
}

bool TableSearch::may_exceed(int cell, int strip, float least, bool follows_a_failure) {
  constexpr PeakKind kind = PeakKind::acceleration;
  while (bound(kind, cell, strip) >= least) {
    const std::optional<float> end = higher_end(cell, strip);
    if (has_nodes(kind, cell, strip) || (end && (follows_a_failure || *end >= least))) return true;
    tighten(kind, cell, strip, least);
  }
  return false;
}

std::vector<SpeedBand> TableSearch::bands_above(double limit, int train, SpeedBand window) {
  const auto least =
      static_cast<float>((1 - interpolation_error) * limit / factor(PeakKind::acceleration));
  const auto trains = static_cast<int>(study_->trains.size());
  std::vector<SpeedBand> bands;
  bool fails = false;
  for (auto cell = static_cast<int>(std::clamp(place_of(window.from_kmh), start_, end_));
       cell <= std::min(end_, place_of(window.to_kmh)); ++cell) {
    const bool follows_a_failure = std::exchange(fails, false);
    for (int strip = train; strip < table_->strips() && !fails; strip += trains)
      fails = may_exceed(cell, strip, least, follows_a_failure);
    if (!fails) continue;
    if (!follows_a_failure) bands.push_back(band_of(cell));
    bands.back().to_kmh = band_of(cell).to_kmh;
  }
  return bands;
}

std::vector<std::pair<SpeedBand, float>> TableSearch::accelerations(int train, bool simulates_all) {
  constexpr PeakKind kind = PeakKind::acceleration;
  const auto trains = static_cast<int>(study_->trains.size());
  for (auto cell = static_cast<int>(start_ + static_cast<double>(bands_.size())); cell <= end_;
       ++cell)
    bands_.push_back(band_of(cell));
  std::vector<std::pair<SpeedBand, float>> peaks;
  peaks.reserve(bands_.size());
  for (auto cell = static_cast<int>(start_); const SpeedBand band : bands_) {
    float most = 0;
    for (int strip = train; strip < table_->strips(); strip += trains) {
      while (simulates_all && !higher_end(cell, strip)) tighten(kind, cell, strip, 0);
      const float known = bound(kind, cell, strip);
      most = std::max(
          most, has_nodes(kind, cell, strip) ? known : higher_end(cell, strip).value_or(known));
    }
    peaks.emplace_back(band, factor(kind) * most);
    ++cell;
  }
  return peaks;
}

double TableSearch::inertia(Effect effect, std::optional<int> train, double from_kmh,
                            double to_kmh) const {
  const auto cell_of = [&](double speed_kmh) {
    return static_cast<int>(std::clamp(place_of(speed_kmh), start_, end_));
  };
  const int first = cell_of(from_kmh);
  const int last = to_kmh == from_kmh ? first : cell_of(to_kmh);
  const std::size_t which = train.value_or(study_->trains.size());
  float most = 0;
  for (int block = first / cells_per_block; block <= last / cells_per_block; ++block) {
    const SpeedLanes& lows = table_->inertias(*blocks_[block][0], effect)[which];
    const SpeedLanes& highs = table_->inertias(*blocks_[block][1], effect)[which];
    const int start = block * cells_per_block;
    for (int end = std::max(0, first - start); end <= std::min(cells_per_block, last + 1 - start);
         ++end)
      most = std::max(most, mix(lows[end], highs[end]));
  }
  return bridge_->load_factor * effect_unit(*bridge_, effect) * most;
}

}  // namespace viaduct::bridge
