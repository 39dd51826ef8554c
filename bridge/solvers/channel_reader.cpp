// Reads one effect from the motions that one train causes.
#include "bridge/solvers/channel_reader.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace viaduct::bridge {
namespace {

constexpr std::size_t rows_per_stage = 16;
constexpr std::size_t blocks_at_once = 32;
constexpr double max_corrections = 2e7;  // 80 MB

constexpr float endless = std::numeric_limits<float>::max();
constexpr float slack = 1e-4F;  // far above what rounding takes from a bound

}  // namespace

void ChannelReader::Rows::assign(std::size_t size, float low, float high) {
  lows.assign(size, low);
  highs.assign(size, high);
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
      stride_(in_fours(channels.locations.size())),
      weights_(modes_ * stride_),
      sizes_(weights_.size()),
      values_(std::max(ModalRows::block, 2 * blocks_at_once) * stride_) {
  for (std::size_t first = 0; const auto* rows : {&channels.modal, &channels.attachments}) {
    const std::size_t width = rows->size() / channels.locations.size();
    for (std::size_t i = 0; i < rows->size(); ++i) {
      const std::size_t at = (first + i % width) * stride_ + i / width;
      weights_[at] = static_cast<float>((*rows)[i]);
      sizes_[at] = std::abs(weights_[at]);
    }
    first += width;
  }
  stages_.assign(stride_, 0, 0);
  if (channels.corrections.empty()) return;

  const Curves lines = by_distance(channels.corrections[track], passage.backwards);
  const double travel = train.length() + lines.end();
  grid_.step = std::max({model.resolution.half_wave / StepRule::per_half_wave, longest_step,
                         travel * static_cast<double>(stride_) / max_corrections});
  corrections_ = tabulate(lines, train, grid_, grid_.row_at_or_after(travel) + 2);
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
  std::ranges::sort(passings_, {}, &Passing::travelled);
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
  const std::size_t rows = corrections_.size() / stride_;
  stages_.assign((rows / rows_per_stage + 2) * stride_, 0, 0);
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
  return std::min(static_cast<std::size_t>(row) / rows_per_stage,
                  stages_.lows.size() / stride_ - 1);
}

void ChannelReader::weigh(const float* modal, std::size_t width, std::size_t rows,
                          const std::vector<float>& weights, float kept, float* sums) const {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, stride_, modes_, 1, modal, width,
              weights.data(), stride_, kept, sums, stride_);
}

// A step is never longer than the corrections', so a block lies within two stages.
void ChannelReader::bound_blocks(const ModalRows& modal, Grid grid) {
  const std::size_t stride = stride_;
  const std::size_t last_stage = stages_.lows.size() / stride - 1;
  const double per_block =
      corrections_.empty() ? 0 : grid.step / grid_.step * ModalRows::block / rows_per_stage;
  const double at_start =
      corrections_.empty() ? 0 : grid_.row_at(grid.travelled(-1)) / rows_per_stage;
  const float* known_lows = known_.lows.data();
  const float* known_highs = known_.highs.data();
  bounds_.resize(modal.blocks());
  std::size_t early = 0;
  for (std::size_t first = 0; first < bounds_.size(); first += blocks_at_once) {
    const std::size_t count = std::min(blocks_at_once, bounds_.size() - first);
    const float* centres = values_.data();
    const float* radii = centres + count * stride;
    weigh(&modal.centres[first * modal.width], modal.width, count, weights_, 0, values_.data());
    weigh(&modal.radii[first * modal.width], modal.width, count, sizes_, 0,
          &values_[count * stride]);
    for (std::size_t block = first; block < first + count;
         ++block, centres += stride, radii += stride) {
      const auto stage =
          static_cast<std::ptrdiff_t>(at_start + per_block * static_cast<double>(block + 1));
      const std::size_t late = stride * std::min<std::size_t>(stage, last_stage);
      const float* lows = stages_.lows.data();
      const float* highs = stages_.highs.data();
      Four size{};
      Four excess{};
      for (std::size_t g = 0; g < stride; g += 4) {
        const Four centre = load_four(centres + g);
        const Four radius = load_four(radii + g);
        const Four low =
            centre - radius + lesser(load_four(lows + early + g), load_four(lows + late + g));
        const Four high =
            centre + radius + greater(load_four(highs + early + g), load_four(highs + late + g));
        size = greater(size, greater(high, -low));
        excess = greater(
            excess, greater(high - load_four(known_highs + g), load_four(known_lows + g) - low));
      }
      bounds_[block] = {(1 + slack) * greatest(size), greatest(excess) > 0};
      early = late;
    }
  }
}

std::size_t ChannelReader::evaluate(const ModalRows& modal, Grid grid, std::size_t block) {
  const std::size_t first = block * ModalRows::block;
  const std::size_t rows = std::min(ModalRows::block, modal.rows - first);
  const auto tabulated = static_cast<int>(corrections_.size() / stride_);
  if (tabulated > 0) {
    const double per_row = grid.step / grid_.step;
    double row = grid_.row_at(grid.travelled(static_cast<double>(first)));
    for (float* to = values_.data(); to < values_.data() + rows * stride_;
         to += stride_, row += per_row) {
      const int before = std::clamp(static_cast<int>(row), 0, tabulated - 2);
      const auto share = static_cast<float>(std::clamp(row - before, 0.0, 1.0));
      const float* from = &corrections_[before * stride_];
      for (std::size_t g = 0; g < stride_; g += 4) {
        const Four earlier = load_four(from + g);
        store_four(earlier + share * (load_four(from + stride_ + g) - earlier), to + g);
      }
    }
  }
  weigh(&modal.values[first * modal.width], modal.width, rows, weights_, tabulated > 0 ? 1 : 0,
        values_.data());
  return rows;
}

float ChannelReader::search(const ModalRows& modal, Grid grid, std::size_t block) {
  const std::size_t rows = evaluate(modal, grid, block);
  found_.widen(0, values_.data(), rows, stride_);

  // The passings since the row before the block's first.
  const double first = static_cast<double>(block * ModalRows::block) - 1;
  const double end = grid.travelled(first + static_cast<double>(rows));
  for (auto passing =
           std::ranges::lower_bound(passings_, grid.travelled(first), {}, &Passing::travelled);
       passing != passings_.end() && passing->travelled < end; ++passing) {
    const double row = grid.row_at(passing->travelled);
    const auto before = static_cast<std::size_t>(row);
    const auto share = static_cast<float>(row - static_cast<double>(before));
    const float* q = &modal.values[before * modal.width];
    float value = passing->correction;
    for (std::size_t m = 0; m < modes_; ++m) {
      value +=
          weights_[m * stride_ + passing->channel] * (q[m] + share * (q[modal.width + m] - q[m]));
    }
    found_.lows[passing->channel] = std::min(found_.lows[passing->channel], value);
    found_.highs[passing->channel] = std::max(found_.highs[passing->channel], value);
  }
  Four size{};
  for (std::size_t g = 0; g < stride_; g += 4) {
    size = greater(size, greater(load_four(&found_.highs[g]), -load_four(&found_.lows[g])));
  }
  return greatest(size);
}

Reading ChannelReader::largest(const ModalRows& modal, Grid grid, std::span<Range> ranges,
                               double factor) {
  known_.assign(stride_, -endless, endless);
  for (std::size_t g = 0; g < ranges.size(); ++g) {
    known_.lows[g] = static_cast<float>((1 - slack) * ranges[g].low / factor);
    known_.highs[g] = static_cast<float>((1 - slack) * ranges[g].high / factor);
  }
  bound_blocks(modal, grid);
  found_.assign(stride_, 0, 0);
  float size =
      search(modal, grid, std::ranges::max_element(bounds_, {}, &Bound::size) - bounds_.begin());
  for (std::size_t block = 0; block < bounds_.size(); ++block) {
    if (bounds_[block].size > size || bounds_[block].may_widen) size = search(modal, grid, block);
  }
  for (std::size_t g = 0; g < ranges.size(); ++g) {
    ranges[g].widen({static_cast<float>(factor * found_.lows[g]),
                     static_cast<float>(factor * found_.highs[g])});
  }
  Reading most{size, 0};
  while (std::max(found_.highs[most.channel], -found_.lows[most.channel]) < size) ++most.channel;
  return most;
}

std::vector<float> ChannelReader::history(const ModalRows& modal, Grid grid, std::size_t channel,
                                          std::size_t rows) {
  std::vector<float> values;
  for (std::size_t block = 0; values.size() < rows; ++block) {
    const std::size_t count = evaluate(modal, grid, block);
    for (std::size_t i = 0; i < count; ++i) values.push_back(values_[i * stride_ + channel]);
  }
  values.resize(rows);
  return values;
}

}  // namespace viaduct::bridge
