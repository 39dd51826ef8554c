// Reads one effect from the motions that one train causes.
#include "bridge/solvers/channel_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace viaduct::bridge {
namespace {

constexpr std::size_t rows_per_stage = 16;
constexpr double max_corrections = 2e7;  // 80 MB

constexpr float endless = std::numeric_limits<float>::max();

}  // namespace

void ChannelReader::Rows::assign(std::size_t size, float low, float high) {
  lows.assign(size + ChannelScan::group, low);
  highs.assign(size + ChannelScan::group, high);
}

void ChannelReader::Rows::widen(std::size_t at, const float* values, std::size_t rows,
                                std::size_t stride) {
  for (std::size_t g = 0; g < stride; g += 4) {
    Four low = load_four(&lows[at + g]);
    Four high = load_four(&highs[at + g]);
    for (std::size_t row = 0; row < rows; ++row) {
      const Four four = load_four(values + row * stride + g);
      low = lesser(low, four);
      high = greater(high, four);
    }
    store_four(low, &lows[at + g]);
    store_four(high, &highs[at + g]);
  }
}

ChannelReader::ChannelReader(const ModalModel& model, const OutputChannels& channels,
                             std::size_t track, const Passage& passage, const Train& train,
                             double longest_step)
    : modes_(model.modes() + channels.attachments.size() / channels.locations.size()),
      channels_(channels.locations.size()),
      stride_(in_fours(channels_)),
      weights_(modes_ * stride_ + ChannelScan::group) {
  for (std::size_t first = 0; const auto* rows : {&channels.modal, &channels.attachments}) {
    const std::size_t width = rows->size() / channels.locations.size();
    for (std::size_t i = 0; i < rows->size(); ++i) {
      weights_[(first + i % width) * stride_ + i / width] = static_cast<float>((*rows)[i]);
    }
    first += width;
  }
  stages_.assign(stride_, 0, 0);
  if (channels.corrections.empty()) return;

  const Curves lines = by_distance(channels.corrections[track], passage.backwards);
  const double travel = train.length() + lines.end();
  grid_.step = std::max({model.resolution.half_wave / StepRule::per_half_wave, longest_step,
                         travel * static_cast<double>(stride_) / max_corrections});
  correction_rows_ = grid_.row_at_or_after(travel) + 2;
  corrections_ = tabulate(lines, train, grid_, correction_rows_ + ChannelScan::group / stride_ + 1);
  const bool jumps = definition_of(channels.effect).jumps;
  for (std::size_t channel = 0; !channels.kinks.empty() && channel < channels.locations.size();
       ++channel) {
    for (const double x :
         model.tracks[track].passing(channels.locations[channel].x, channels.kinks)) {
      add_passings(lines, train, channel, passage.distance_to(x), jumps);
    }
    for (const double corner : passage.corners) {
      if (passage.ends_move) add_passings(lines, train, channel, corner, true);
    }
  }
  bound_corrections();
}

void ChannelReader::add_passings(const Curves& lines, const Train& train, std::size_t channel,
                                 double distance, bool jumps) {
  for (const double position : train.positions) {
    for (int side = jumps ? -1 : 1; side <= 1; side += 2) {
      const double travelled = position + distance + side * position_tolerance;
      double correction = 0;
      for_axles_on(lines.end(), train, travelled,
                   [&](double x, double load) { correction += load * lines.value(channel, x); });
      passings_.push_back({travelled, channel, static_cast<float>(correction)});
    }
  }
}

// The last stage has no end, and no train.
void ChannelReader::bound_corrections() {
  const std::size_t rows = correction_rows_;
  stage_count_ = rows / rows_per_stage + 2;
  stages_.assign(stage_count_ * stride_, 0, 0);
  for (std::size_t first = 0; first < rows; first += rows_per_stage) {
    stages_.widen(first / rows_per_stage * stride_, &corrections_[first * stride_],
                  std::min(rows_per_stage + 1, rows - first), stride_);
  }
  for (const auto& [travelled, channel, correction] : passings_) {
    const std::size_t at = stage_at(travelled) * stride_ + channel;
    stages_.lows[at] = std::min(stages_.lows[at], correction);
    stages_.highs[at] = std::max(stages_.highs[at], correction);
  }
}

std::size_t ChannelReader::stage_at(double travelled) const {
  const double row = std::max(0.0, grid_.row_at(travelled));
  return std::min(static_cast<std::size_t>(row) / rows_per_stage, stage_count_ - 1);
}

// A step is never longer than the corrections', so a block lies within two stages.
void ChannelReader::scan(const ModalRows& modal, Grid grid, float floor) {
  const double per_row = corrections_.empty() ? 0 : grid.step / grid_.step;
  const double first_row = corrections_.empty() ? 0 : grid_.row_at(grid.travelled(0));
  block_stages_.assign(modal.blocks() + 1, 0);
  for (std::size_t block = 1; block < block_stages_.size(); ++block) {
    const double row = first_row + per_row * static_cast<double>(block * ModalRows::block - 1);
    block_stages_[block] =
        stride_ *
        std::min(static_cast<std::size_t>(std::max(0.0, row)) / rows_per_stage, stage_count_ - 1);
  }
  evaluated_.assign((channels_ / ChannelScan::group + 1) * modal.blocks(), 0);
  host_scan({channels_,
             stride_,
             modes_,
             weights_.data(),
             modal.rows,
             modal.width,
             modal.values.data(),
             modal.centres.data(),
             modal.radii.data(),
             corrections_.empty() ? nullptr : corrections_.data(),
             correction_rows_,
             first_row,
             per_row,
             stages_.lows.data(),
             stages_.highs.data(),
             block_stages_.data(),
             floor,
             known_.lows.data(),
             known_.highs.data(),
             found_.lows.data(),
             found_.highs.data(),
             evaluated_.data()});

  // A passing belongs to the block of the row after it.
  const double per_metre = 1 / grid.step;
  for (const auto& [travelled, channel, correction] : passings_) {
    const double row = travelled * per_metre + 1;
    const auto before = static_cast<std::size_t>(row);
    if (before + 1 >= modal.rows || evaluated_[channel / ChannelScan::group * modal.blocks() +
                                               (before + 1) / ModalRows::block] == 0)
      continue;
    const float value =
        correction + std::lerp(modal_part(modal, channel, before),
                               modal_part(modal, channel, before + 1),
                               static_cast<float>(row - static_cast<double>(before)));
    found_.lows[channel] = std::min(found_.lows[channel], value);
    found_.highs[channel] = std::max(found_.highs[channel], value);
  }
}

float ChannelReader::modal_part(const ModalRows& modal, std::size_t channel,
                                std::size_t row) const {
  float sum = 0;
  for (std::size_t m = 0; m < modes_; ++m)
    sum += weights_[m * stride_ + channel] * modal.values[row * modal.width + m];
  return sum;
}

Reading ChannelReader::largest_found() const {
  Reading most;
  for (std::size_t channel = 0; channel < channels_; ++channel) {
    const float size = std::max(found_.highs[channel], -found_.lows[channel]);
    if (size > most.size) most = {size, channel};
  }
  return most;
}

// Crossings come in an order in which neighbours have like peaks, so the scan skips all below a
// floor. If the peak stays under that, it runs again without, and so the floor changes no result.
Reading ChannelReader::largest(const ModalRows& modal, Grid grid, std::span<Range> ranges,
                               double factor) {
  constexpr float likely_share = 0.85F;
  known_.assign(stride_, -endless, endless);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    known_.lows[i] = static_cast<float>(ranges[i].low / factor);
    known_.highs[i] = static_cast<float>(ranges[i].high / factor);
  }
  found_.assign(stride_, 0, 0);
  const float floor = likely_share * last_peak_;
  scan(modal, grid, floor);
  if (largest_found().size < floor) scan(modal, grid, 0);
  for (std::size_t i = 0; i < ranges.size(); ++i)
    ranges[i].widen({static_cast<float>(factor * found_.lows[i]),
                     static_cast<float>(factor * found_.highs[i])});
  const Reading most = largest_found();
  last_peak_ = most.size;
  return most;
}

std::vector<float> ChannelReader::history(const ModalRows& modal, Grid grid, std::size_t channel,
                                          std::size_t rows) const {
  std::vector<float> values(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    values[row] = modal_part(modal, channel, row);
    if (corrections_.empty()) continue;
    const double place = grid_.row_at(grid.travelled(static_cast<double>(row)));
    const int before = std::clamp(static_cast<int>(place), 0, correction_rows_ - 2);
    const float* from = &corrections_[before * stride_ + channel];
    values[row] += std::lerp(from[0], from[stride_],
                             std::clamp(static_cast<float>(place - before), 0.0F, 1.0F));
  }
  return values;
}

}  // namespace viaduct::bridge
