// The sum of some curves under a train's axles, at each row of a grid.
//
// The deck is cut into cells of one step. At every row, an axle is the same share u of the way
// through its cell. So its whole crossing is one array of cubics in u, whatever the rows' width.
// All axles pass through one block of cells before the next, so that its cubics stay in the cache.
#include "bridge/solvers/axle_sums.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/aligned.hpp"
#include "base/clones.hpp"

namespace viaduct::bridge {
namespace {

/// The terms of each power lie `size` after those of the last.
FOR_EACH_PROCESSOR void add_cells(const float* __restrict terms, std::size_t size,
                                  std::array<float, 4> weights, std::size_t count,
                                  float* __restrict sums) {
  for (std::size_t i = 0; i < count; ++i) {
    sums[i] += (weights[0] * terms[i] + weights[1] * terms[size + i]) +
               (weights[2] * terms[2 * size + i] + weights[3] * terms[3 * size + i]);
  }
}

/// The curves in a block of cells, as cubics in u. A cell with a break changes its piece as u
/// rises.
class Cells {
 public:
  Cells(const Curves& curves, double step, std::size_t width)
      : curves_(&curves),
        step_(step),
        width_(width),
        count_(static_cast<std::size_t>(curves.end() / step) + 2),
        block_(std::min(count_, block_values / width + 1)),
        size_((block_ * width / line + 2) * line),
        terms_(4 * size_) {}

  /// Goes on to the next block, at a share of 0. False at the end of the curves.
  bool advance() {
    first_ = end_;
    end_ = std::min(count_, first_ + block_);
    breaks_.clear();
    for (std::size_t cell = first_; first_ < end_; ++piece_) {
      const double place = curves_->breaks()[piece_ + 1] / step_;
      const auto last = static_cast<std::size_t>(place);
      const bool fills_block = last >= end_ || piece_ + 1 == curves_->pieces();
      set(piece_, cell, fills_block ? end_ : last + 1);
      if (fills_block) break;
      cell = last + 1;
      breaks_.push_back({place - static_cast<double>(last), piece_ + 1, last});
    }
    std::ranges::sort(breaks_, std::greater(),
                      [](const Break& at) { return std::pair(at.share, at.piece); });
    return first_ < end_;
  }

  /// Adds the block's cells before `end`, at a share that is no lower than the last.
  void add(double share, double load, std::size_t end, float* rows) {
    if (end <= first_) return;
    for (; !breaks_.empty() && breaks_.back().share <= share; breaks_.pop_back())
      set(breaks_.back().piece, breaks_.back().cell, breaks_.back().cell + 1);
    std::array<float, 4> weights{};
    for (float& weight : weights) weight = static_cast<float>(std::exchange(load, load * share));
    add_cells(terms_.data(), size_, weights, (std::min(end, end_) - first_) * width_,
              rows + first_ * width_);
  }

 private:
  static constexpr std::size_t block_values = 1536;  // of each power
  static constexpr std::size_t line = cache_line_bytes / sizeof(float);

  /// Where a piece starts in a cell.
  struct Break {
    double share;
    std::size_t piece, cell;
  };

  // A piece that is far shorter than its cell is taken as its chord. Its cubic, carried back to the
  // cell's start, would lose the digits of its value.
  void set(std::size_t piece, std::size_t first, std::size_t end) {
    constexpr float max_pieces = 16;  // in a step
    const double start = curves_->breaks()[piece];
    const double per_length = 1 / (curves_->breaks()[piece + 1] - start);
    const auto h = static_cast<float>(step_ * per_length);
    const auto from = static_cast<float>((static_cast<double>(first) * step_ - start) * per_length);
    const std::size_t stride = curves_->stride();
    const float* c = curves_->terms(piece, 0);
    std::array<Four, 4> after{};  // which the last four of a cell may run over
    for (std::size_t power = 0; power < 4; ++power)
      after[power] = load_four(&terms_[power * size_ + (end - first_) * width_]);
    float* terms = &terms_[(first - first_) * width_];
    for (int cell = 0; std::cmp_less(cell, end - first); ++cell, terms += width_) {
      const float s = from + static_cast<float>(cell) * h;
      for (std::size_t i = 0; i < stride; i += 4) {
        std::array own{load_four(c + i), load_four(c + stride + i), load_four(c + 2 * stride + i),
                       load_four(c + 3 * stride + i)};
        if (h > max_pieces) own = {own[0], own[1] + own[2] + own[3], Four{}, Four{}};
        const Four half_curvature = own[2] + 3 * s * own[3];
        store_four(own[0] + s * (own[1] + s * (own[2] + s * own[3])), terms + i);
        store_four(h * (own[1] + s * (own[2] + half_curvature)), terms + size_ + i);
        store_four(h * h * half_curvature, terms + 2 * size_ + i);
        store_four(h * h * h * own[3], terms + 3 * size_ + i);
      }
    }
    for (std::size_t power = 0; power < 4; ++power)
      store_four(after[power], &terms_[power * size_ + (end - first_) * width_]);
  }

  const Curves* curves_;
  double step_;
  std::size_t width_, count_, block_, size_;
  std::size_t first_ = 0, end_ = 0, piece_ = 0;  // the block's cells, and its last piece
  AlignedFloats terms_;                          // by power, cell and curve
  std::vector<Break> breaks_;                    // that are still to come, by falling share
};

}  // namespace

void add_axles(const Curves& curves, const Train& train, Grid grid, float* rows,
               std::size_t width) {
  struct Axle {
    double lead, load;
    int first_row, cells;
  };
  std::vector<Axle> axles;
  axles.reserve(train.positions.size());
  for (auto load = train.loads.begin(); const double position : train.positions) {
    const int first = grid.row_at_or_after(position);
    axles.push_back({grid.lead(position), *load++, first,
                     grid.row_at_or_after(position + curves.end()) - first});
  }
  std::ranges::sort(axles, {},
                    [](const Axle& axle) { return std::pair(axle.lead, axle.first_row); });
  for (Cells block(curves, grid.step, width); block.advance();) {
    for (const Axle& axle : axles)
      block.add(axle.lead, axle.load, axle.cells, rows + axle.first_row * width);
  }
}

}  // namespace viaduct::bridge
