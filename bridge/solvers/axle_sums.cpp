// The sum of some curves under a train's axles, at each row of a grid.
//
// The deck is cut into cells of one step. At every row, an axle is the same share u of the way
// through its cell. So its whole crossing is one array of cubics in u, whatever the rows' width.
#include "bridge/solvers/axle_sums.hpp"

#include <algorithm>
#include <array>
#include <utility>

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

/// The curves in each cell as cubics in u. A cell with a break changes its piece as u rises.
class Cells {
 public:
  Cells(const Curves& curves, double step, std::size_t width)
      : curves_(&curves),
        step_(step),
        width_(width),
        size_((static_cast<std::size_t>(curves.end() / step) + 2) * width + 4),
        terms_(4 * size_) {
    breaks_.reserve(curves.pieces());
    for (std::size_t piece = 0, first = 0; piece < curves.pieces(); ++piece) {
      const double place = curves.breaks()[piece + 1] / step;
      const auto last = static_cast<std::size_t>(place);
      const bool is_final = piece + 1 == curves.pieces();
      set(piece, first, is_final ? last + 2 : last + 1);
      first = last + 1;
      if (!is_final) breaks_.push_back({place - static_cast<double>(last), piece + 1, last});
    }
    std::ranges::sort(breaks_, std::greater(),
                      [](const Break& at) { return std::pair(at.share, at.piece); });
  }

  /// Adds so many cells at a share that is no lower than the last.
  void add(double share, double load, std::size_t cells, float* rows) {
    for (; !breaks_.empty() && breaks_.back().share <= share; breaks_.pop_back())
      set(breaks_.back().piece, breaks_.back().cell, breaks_.back().cell + 1);
    std::array<float, 4> weights{};
    for (float& weight : weights) weight = static_cast<float>(std::exchange(load, load * share));
    add_cells(terms_.data(), size_, weights, cells * width_, rows);
  }

 private:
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
      after[power] = load_four(&terms_[power * size_ + end * width_]);
    float* terms = &terms_[first * width_];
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
      store_four(after[power], &terms_[power * size_ + end * width_]);
  }

  const Curves* curves_;
  double step_;
  std::size_t width_, size_;
  std::vector<float> terms_;   // by power, cell and curve
  std::vector<Break> breaks_;  // that are still to come, by falling share
};

}  // namespace

void add_axles(const Curves& curves, const Train& train, Grid grid, float* rows,
               std::size_t width) {
  std::vector<std::pair<double, std::size_t>> by_lead;
  by_lead.reserve(train.positions.size());
  for (const double position : train.positions)
    by_lead.emplace_back(grid.lead(position), by_lead.size());
  std::ranges::sort(by_lead);
  Cells cells(curves, grid.step, width);
  for (const auto& [lead, axle] : by_lead) {
    const int first = grid.row_at_or_after(train.positions[axle]);
    cells.add(lead, train.loads[axle],
              grid.row_at_or_after(train.positions[axle] + curves.end()) - first,
              rows + first * width);
  }
}

}  // namespace viaduct::bridge
