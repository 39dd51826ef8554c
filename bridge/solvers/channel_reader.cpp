// Reads one effect from the motions that one train causes.
#include "bridge/solvers/channel_reader.hpp"

#include <cblas.h>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace viaduct::bridge {
namespace {

constexpr std::size_t rows_per_stage = ChannelTable::rows_per_stage;

/// Widens the row of ranges that starts at `at` by some rows of values.
void widen(ChannelRanges& ranges, std::size_t at, const float* values, std::size_t rows,
           std::size_t stride) {
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < stride; i += 4) {
      const Four four = load_four(values + row * stride + i);
      store_four(lesser(load_four(&ranges.lows[at + i]), four), &ranges.lows[at + i]);
      store_four(greater(load_four(&ranges.highs[at + i]), four), &ranges.highs[at + i]);
    }
  }
}

void widen(ChannelRanges& ranges, std::size_t at, float value) {
  ranges.lows[at] = std::min(ranges.lows[at], value);
  ranges.highs[at] = std::max(ranges.highs[at], value);
}

constexpr auto is_earlier = [](const Passing& one, const Passing& other) {
  return one.place < other.place;
};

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
                             const Motion& crawl)
    : ChannelReader(channels) {
  grid_ = crawl.grid;
  if (!channels.corrections.empty()) {
    const Curves lines = by_distance(channels.corrections[track_number], passage.backwards);
    table_.correction_rows = crawl.displacements.rows;
    table_.corrections = tabulate(lines, train, grid_,
                                  table_.correction_rows + ModalRows::padding / table_.stride + 1);
    std::vector<AxleGaps::Place> kinks;
    for (std::uint32_t channel = 0; channel < table_.channels; ++channel) {
      for (const double x : track.passing(channels.locations[channel].x, channels.kinks)) {
        if (definition_of(channels.effect).jumps)
          kinks.push_back({channel, passage.distance_to(x) - position_tolerance});
        kinks.push_back({channel, passage.distance_to(x) + position_tolerance});
      }
    }
    if (!kinks.empty()) add_passings(lines, train, kinks);
    if (passage.ends_move && !channels.kinks.empty()) add_corners(lines, passage, train);
    for (std::vector<Passing>& group : table_.passings)
      boost::sort::pdqsort_branchless(group.begin(), group.end(), is_earlier);
  }
  bound_stages(crawl.displacements);
}

void ChannelReader::add_passings(const Curves& lines, const Train& train,
                                 std::span<const AxleGaps::Place> kinks) {
  const AxleGaps gaps(train, lines.end());
  while (!kinks.empty()) {
    const auto some = kinks.first(std::min(kinks.size(), AxleGaps::abreast));
    const auto corrections = gaps.effects_at(some, lines);
    for (std::size_t i = 0; i < some.size(); ++i) {
      const auto [channel, distance] = some[i];
      for (std::size_t axle = 0; axle < corrections.size(); ++axle) {
        table_.passings[channel / ChannelTable::group].push_back(
            {grid_.row_at(train.positions[axle] + distance), channel, corrections[axle][i]});
      }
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

void ChannelReader::bound_stages(const ModalRows& crawl) {
  const std::size_t stride = table_.stride;
  std::vector<float> modal_parts(crawl.rows * stride);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, crawl.rows, stride, table_.modes, 1,
              crawl.values.data(), crawl.width, table_.weights.data(), stride, 0,
              modal_parts.data(), stride);
  table_.stages = (crawl.rows + rows_per_stage - 1) / rows_per_stage + 1;
  table_.of_corrections.assign(table_.stages * stride, 0, 0);
  table_.at_rest.assign(table_.stages * stride, 0, 0);
  ChannelRanges whole;
  whole.assign(stride, 0, 0);
  std::vector<float> sums;
  for (std::size_t first = 0, at = 0; first < crawl.rows; first += rows_per_stage, at += stride) {
    const std::size_t rows = std::min(rows_per_stage + 1, crawl.rows - first);
    sums.assign(&modal_parts[first * stride], &modal_parts[first * stride] + rows * stride);
    if (table_.correction_rows > 0) {
      const float* corrections = &table_.corrections[first * stride];
      widen(table_.of_corrections, at, corrections, rows, stride);
      cblas_saxpy(sums.size(), 1, corrections, 1, sums.data(), 1);
    }
    widen(table_.at_rest, at, sums.data(), rows, stride);
    widen(whole, 0, &table_.at_rest.lows[at], 1, stride);
    widen(whole, 0, &table_.at_rest.highs[at], 1, stride);
  }
  for (std::size_t i = 0; i < table_.channels; ++i)
    static_ranges_.push_back({whole.lows[i], whole.highs[i]});
  add_passings_to_stages(modal_parts);
}

// A passing is read between two rows of a motion, which may lie in the crawl's steps on either
// side.
void ChannelReader::add_passings_to_stages(std::span<const float> modal_parts) {
  const std::size_t stride = table_.stride;
  const auto last = static_cast<std::ptrdiff_t>(table_.correction_rows) - 1;
  for (const std::vector<Passing>& group : table_.passings) {
    for (const auto& [at_place, channel, correction] : group) {
      const double place = std::max(0.0, at_place);
      const auto before = static_cast<std::ptrdiff_t>(place);
      const auto value_at = [&, own = channel, exact = correction](std::ptrdiff_t row) {
        return exact + modal_parts[std::clamp<std::ptrdiff_t>(row, 0, last) * stride + own];
      };
      const std::size_t at =
          std::min(before / rows_per_stage, table_.stages - 1) * stride + channel;
      widen(table_.of_corrections, at, correction);
      for (std::ptrdiff_t row = before - 1; row <= before + 2; ++row)
        widen(table_.at_rest, at, value_at(row));
      const float value =
          value_at(before) + static_cast<float>(place - static_cast<double>(before)) *
                                 (value_at(before + 1) - value_at(before));
      static_ranges_[channel].widen({value, value});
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
