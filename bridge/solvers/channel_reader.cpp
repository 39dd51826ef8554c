// Reads one effect from the motions that one train causes.
#include "bridge/solvers/channel_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace viaduct::bridge {
namespace {

constexpr std::size_t rows_per_stage = ChannelTable::rows_per_stage;

void widen(ChannelRanges& ranges, std::size_t at, float value) {
  ranges.lows[at] = std::min(ranges.lows[at], value);
  ranges.highs[at] = std::max(ranges.highs[at], value);
}

/// They are counted into their rows, which leaves few out of order.
void sort_by_place(std::vector<Passing>& passings, std::size_t rows) {
  if (passings.empty()) return;
  std::vector<std::uint32_t> starts(rows + 1);
  const auto row_of = [](const Passing& one) { return static_cast<int>(one.place); };
  for (const Passing& one : passings) ++starts[row_of(one) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Passing> sorted(passings.size());
  for (const Passing& one : passings) sorted[starts[row_of(one)]++] = one;
  for (auto next = sorted.begin(); next != sorted.end(); ++next) {
    for (auto at = next; at != sorted.begin() && at->place < at[-1].place; --at)
      std::iter_swap(at, at - 1);
  }
  passings = std::move(sorted);
}

}  // namespace

// Each is a little narrower than given, so that it never comes back wider by rounding.
ChannelRanges known_ranges(std::size_t channels, std::span<const Range> ranges, double factor) {
  constexpr float endless = std::numeric_limits<float>::max();
  constexpr double just_under = 1 - 1e-6;
  ChannelRanges known;
  known.assign(channels, -endless, endless);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    known.lows[i] = static_cast<float>(just_under * ranges[i].low / factor);
    known.highs[i] = static_cast<float>(just_under * ranges[i].high / factor);
  }
  return known;
}

void widen(std::span<Range> ranges, const ChannelRanges& found, double factor) {
  for (std::size_t i = 0; i < ranges.size(); ++i)
    ranges[i].widen(
        {static_cast<float>(factor * found.lows[i]), static_cast<float>(factor * found.highs[i])});
}

std::vector<AxleGaps::Place> kinks_of(const OutputChannels& channels, const Track& track,
                                      const Passage& passage) {
  std::vector<AxleGaps::Place> kinks;
  for (std::uint32_t channel = 0; channel < channels.locations.size(); ++channel) {
    for (const double x : track.passing(channels.locations[channel].x, channels.kinks)) {
      if (definition_of(channels.effect).jumps)
        kinks.push_back({channel, passage.distance_to(x) - position_tolerance});
      kinks.push_back({channel, passage.distance_to(x) + position_tolerance});
    }
  }
  return kinks;
}

ChannelReader::ChannelReader(const OutputChannels& channels) {
  const std::size_t count = table_.channels = channels.locations.size();
  const std::size_t stride = table_.stride = in_fours(count);
  table_.weights.resize((channels.modal.size() + channels.attachments.size()) / count * stride +
                        ModalRows::padding);
  for (const auto* rows : {&channels.modal, &channels.attachments}) {
    const std::size_t width = rows->size() / count;
    for (std::size_t i = 0; i < rows->size(); ++i)
      table_.weights[(table_.modes + i % width) * stride + i / width] =
          static_cast<float>((*rows)[i]);
    table_.modes += width;
  }
  table_.of_corrections.assign(stride, 0, 0);
  table_.at_rest.assign(stride, 0, 0);
  table_.passings.resize(count / ChannelTable::group + 1);
}

ChannelReader::ChannelReader(const OutputChannels& channels, const Track& track,
                             std::size_t track_number, const Passage& passage, const Train& train,
                             const AxleGaps& gaps, const Motion& crawl)
    : ChannelReader(channels) {
  grid_ = crawl.grid;
  if (!channels.corrections.empty()) {
    const Curves lines = by_distance(channels.corrections[track_number], passage.backwards);
    table_.correction_rows = crawl.displacements.rows;
    table_.corrections =
        tabulate(lines, train, grid_, table_.correction_rows + rows_per_stage + ModalRows::padding);
    const std::vector<AxleGaps::Place> kinks = kinks_of(channels, track, passage);
    if (!kinks.empty()) add_passings(lines, train, gaps, kinks);
    if (passage.ends_move && !channels.kinks.empty()) add_corners(lines, passage, train);
  }
  host_bound_stages(crawl.displacements, table_);
  add_passings_to_stages(crawl.displacements);
  for (std::vector<Passing>& group : table_.passings) sort_by_place(group, table_.correction_rows);
}

void ChannelReader::add_passings(const Curves& lines, const Train& train, const AxleGaps& gaps,
                                 std::span<const AxleGaps::Place> kinks) {
  std::vector<double> places = train.positions;
  for (double& place : places) place /= grid_.step;
  while (!kinks.empty()) {
    const auto some = kinks.first(std::min(kinks.size(), AxleGaps::abreast));
    const auto corrections = gaps.effects_at(some, lines);
    for (std::size_t i = 0; i < some.size(); ++i) {
      const auto [channel, distance] = some[i];
      std::vector<Passing>& group = table_.passings[channel / ChannelTable::group];
      const double shift = grid_.row_at(distance);
      group.resize(group.size() + places.size());
      Passing* own = &group[group.size() - places.size()];
      for (std::size_t axle = 0; axle < places.size(); ++axle)
        own[axle] = {places[axle] + shift, channel, corrections[axle * AxleGaps::abreast + i]};
    }
    kinks = kinks.subspan(some.size());
  }
}

void ChannelReader::add_corners(const Curves& lines, const Passage& passage, const Train& train) {
  std::vector<float> corrections;
  for (const double travelled : corner_distances(passage, train)) {
    corrections.assign(table_.stride, 0);
    for_axles_on(lines.end(), train, travelled,
                 [&](double x, double load) { lines.add_to(corrections.data(), load, x); });
    for (std::uint32_t channel = 0; channel < table_.channels; ++channel)
      table_.passings[channel / ChannelTable::group].push_back(
          {grid_.row_at(travelled), channel, corrections[channel]});
  }
}

// A passing is read between two rows of a motion, which may lie in the crawl's steps on either
// side.
void ChannelReader::add_passings_to_stages(const ModalRows& crawl) {
  const std::size_t stride = table_.stride;
  const std::size_t width = crawl.width;
  for (const std::vector<Passing>& group : table_.passings) {
    for (const auto& [place, channel, correction] : group) {
      const auto before = static_cast<std::size_t>(static_cast<int>(place));
      const float* modal = &crawl.values[(std::max<std::size_t>(before, 1) - 1) * width];
      Four values = Four{} + correction;
      for (std::size_t m = 0; m < table_.modes; ++m, ++modal) {
        values += table_.weights[m * stride + channel] *
                  Four{modal[0], modal[width], modal[2 * width], modal[3 * width]};
      }
      const std::size_t at = before / rows_per_stage * stride + channel;
      widen(table_.of_corrections, at, correction);
      widen(table_.at_rest, at, greatest(values));
      widen(table_.at_rest, at, -greatest(-values));
    }
  }
}

void ChannelReader::evaluate_passings(const ModalRows& modal, Grid grid, ChannelPlace block) {
  const std::vector<Passing>& group = table_.passings[block.group];
  const std::size_t first = block.part * ModalRows::block;
  const RowMap map = row_map(grid, grid_);
  const double end = map(std::min(first + ModalRows::block, modal.rows) - 1);
  const double start = map(std::max<std::size_t>(first, 1) - 1);
  for (auto passing = std::ranges::lower_bound(group, start, {}, &Passing::place);
       passing != group.end() && passing->place < end; ++passing) {
    const double row = (passing->place - map.first) / map.per_row;
    const auto before = std::min(static_cast<std::size_t>(row), modal.rows - 2);
    widen(scan_.found, passing->channel,
          passing->correction + std::lerp(modal_part(modal, passing->channel, before),
                                          modal_part(modal, passing->channel, before + 1),
                                          static_cast<float>(row - static_cast<double>(before))));
  }
}

float ChannelReader::modal_part(const ModalRows& modal, std::size_t channel,
                                std::size_t row) const {
  float sum = 0;
  for (std::size_t m = 0; m < table_.modes; ++m)
    sum += table_.weights[m * table_.stride + channel] * modal.values[row * modal.width + m];
  return sum;
}

Reading ChannelReader::largest(const ModalRows& modal, Grid grid, std::span<Range> ranges,
                               double factor) {
  scan_.known = known_ranges(table_.stride, ranges, factor);
  scan_.found.assign(table_.stride, 0, 0);
  scan_.evaluated.clear();
  host_scan(table_, modal, row_map(grid, grid_), scan_);
  for (const ChannelPlace block : scan_.evaluated) evaluate_passings(modal, grid, block);

  widen(ranges, scan_.found, factor);
  const auto& [lows, highs] = scan_.found;
  Reading most;
  for (std::size_t channel = 0; channel < table_.channels; ++channel) {
    const float size = std::max(highs[channel], -lows[channel]);
    if (size > most.size) most = {size, channel};
  }
  return most;
}

std::vector<float> ChannelReader::history(const ModalRows& modal, Grid grid, std::size_t channel,
                                          std::size_t rows) const {
  const RowMap map = row_map(grid, grid_);
  std::vector<float> values(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    values[row] = modal_part(modal, channel, row);
    if (table_.correction_rows == 0) continue;
    const auto before = std::min(static_cast<std::size_t>(map(row)), table_.correction_rows - 2);
    const float* from = &table_.corrections[before * table_.stride + channel];
    values[row] +=
        std::lerp(from[0], from[table_.stride],
                  std::min(static_cast<float>(map(row) - static_cast<double>(before)), 1.0F));
  }
  return values;
}

}  // namespace viaduct::bridge
