// Upper bounds on the effects of loads, from many influence lines at once.
#include "bridge/decks/influence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/clones.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

constexpr double samples_per_half_wave = 12;
constexpr std::size_t abreast = 16;

/// A value of each of the lines that advance together.
using Row = std::array<float, abreast>;

[[gnu::always_inline]] inline Row each(const auto& value_of) {
  Row row;
#pragma GCC unroll 1  // a loop becomes a vector, but its unrolled maxima do not
  for (std::size_t i = 0; i < abreast; ++i) row[i] = value_of(i);
  return row;
}

[[gnu::always_inline]] inline float larger(float a, float b) { return a > b ? a : b; }

/// All lines at equal steps, with zeros for the longest load before and after them.
struct SampledLines {
  SampledLines(const Curves& lines, double longest_step)
      : half(pieces(LoadModel71::spacing / 2, longest_step)),
        step(LoadModel71::spacing / 2 / half),
        margin(steps_in(2 * sw0.length + sw0.gap) + 1),
        count(static_cast<int>((lines.end() - lines.start()) / step) + 1),
        stride(lines.stride()),
        values((count + 2 * margin) * stride + abreast) {
    lines.add_to(&values[margin * stride], stride, 1, lines.start(), step, count);
  }

  [[nodiscard]] int steps_in(double length) const {
    return static_cast<int>(std::lround(length / step));
  }

  int half;  ///< steps in half a spacing of LM71's axles
  double step;
  int margin, count;
  std::size_t stride;
  std::vector<float> values;
};

// Of some lines from the first, times a sign. Two axles that stand between the steps may each gain
// the line's largest change in a step, and the end of a spread load a step of its height.
FOR_EACH_PROCESSOR Row slide_loads(const SampledLines& lines, std::size_t first, float sign,
                                   bool is_continuous, std::vector<Row>& scratch) {
  using Load = LoadModel71;
  const int rows = lines.count + 2 * lines.margin;
  scratch.resize(std::size_t{3} * rows);
  Row* heights = scratch.data();  // of the adverse parts
  Row* adverse = heights + rows;  // their area up to a row, in steps
  Row* all = adverse + rows;      // that of the whole line
  Row size{};
  Row change{};
  heights[0] = adverse[0] = all[0] = {};
  for (int row = 1; row < rows; ++row) {
    const Row value =
        each([&](auto i) { return sign * lines.values[row * lines.stride + first + i]; });
    const Row before = heights[row - 1];
    const Row height = heights[row] = each([&](auto i) { return larger(value[i], 0); });
    adverse[row] = each([&](auto i) { return adverse[row - 1][i] + (height[i] + before[i]) / 2; });
    all[row] = each([&](auto i) { return all[row - 1][i] + value[i]; });
    size = each([&](auto i) { return larger(size[i], std::abs(value[i])); });
    change = each([&](auto i) { return larger(change[i], std::abs(height[i] - before[i])); });
  }
  const int window = 2 * Load::axles * lines.half;
  const auto axle_load = static_cast<float>(Load::axle_load);
  const auto spread = static_cast<float>(Load::spread_load * lines.step);
  Row most{};
  for (int row = lines.margin - window; row < lines.margin + lines.count; ++row) {
    Row effect = each([&](auto i) {
      return spread *
                 (adverse[rows - 1][i] - adverse[row + window][i] + adverse[row][i] + size[i]) +
             2 * axle_load * change[i];
    });
    for (int axle = row + lines.half; axle < row + window; axle += 2 * lines.half)
      effect = each([&](auto i) { return effect[i] + axle_load * heights[axle][i]; });
    most = each([&](auto i) { return larger(most[i], effect[i]); });
  }
  const int length = lines.steps_in(sw0.length);
  const int pitch = lines.steps_in(sw0.length + sw0.gap);
  const auto load = static_cast<float>(sw0.load * lines.step);
  for (int row = 0; is_continuous && row + pitch + length < rows; ++row) {
    most = each([&](auto i) {
      return larger(most[i],
                    load * (all[row + length][i] - all[row][i] + all[row + pitch + length][i] -
                            all[row + pitch][i] + 2 * size[i]));
    });
  }
  return most;
}

}  // namespace

std::vector<Extremes> load_model_bounds(std::span<const InfluenceLines> influences,
                                        bool is_continuous, double half_wave) {
  std::vector<Extremes> together(influences.front().central.count());
  std::vector<Row> scratch;
  for (const InfluenceLines& track : influences) {
    std::vector<Extremes> alone(together.size() + abreast);
    for (const Curves& lines : track.as_loaded()) {
      const SampledLines sampled(lines, half_wave / samples_per_half_wave);
      for (std::size_t first = 0; first < together.size(); first += abreast) {
        for (const int side : {0, 1}) {
          for (auto line = first; const double bound : slide_loads(
                                      sampled, first, side == 0 ? 1 : -1, is_continuous, scratch)) {
            alone[line][side] = std::max(alone[line][side], bound);
            ++line;
          }
        }
      }
    }
    for (std::size_t i = 0; i < together.size(); ++i)
      together[i] = {together[i][0] + alone[i][0], together[i][1] + alone[i][1]};
  }
  return together;
}

// A cubic lies within its Bézier polygon, and varies no more than that does.
std::vector<SignedLobes> lobes_of(const Curves& lines) {
  std::vector<SignedLobes> all(lines.stride());
  for (std::size_t first = 0; first < all.size(); first += 4) {
    std::array<Four, 2> last{};
    std::array<Four, 2> rises{};
    std::array<Four, 2> areas{};
    for (std::size_t piece = 0; piece < lines.pieces(); ++piece) {
      const auto quarter =
          static_cast<float>((lines.breaks()[piece + 1] - lines.breaks()[piece]) / 4);
      const auto c = [&](std::size_t power) {
        return load_four(lines.terms(piece, power) + first);
      };
      for (const Four corner :
           {c(0), c(0) + c(1) / 3, c(0) + (2 * c(1) + c(2)) / 3, c(0) + c(1) + c(2) + c(3)}) {
        for (const int side : {0, 1}) {
          const Four size = greater(Four{}, side == 0 ? corner : -corner);
          rises[side] += greater(Four{}, size - std::exchange(last[side], size));
          areas[side] += quarter * size;
        }
      }
    }
    for (std::size_t own = 0; own < 4; ++own)
      all[first + own] = {{{rises[0][own], areas[0][own]}, {rises[1][own], areas[1][own]}}};
  }
  all.resize(lines.count());
  return all;
}

}  // namespace viaduct::bridge
