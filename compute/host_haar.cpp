// Haar's transform on one of the host's cores.
#include <algorithm>
#include <array>

#include "base/clones.hpp"
#include "compute/host_stream.hpp"

namespace viaduct {
namespace {

template <class Number>
FOR_EACH_PROCESSOR void split_pairs(const Number* __restrict pairs, int count,
                                    Number* __restrict sums, Number* __restrict details) {
  constexpr auto scale = static_cast<Number>(HaarSteps::scale);
  for (long i = 0; i < count; ++i) sums[i] = (pairs[2 * i] + pairs[2 * i + 1]) * scale;
  if (details == nullptr) return;
  for (long i = 0; i < count; ++i) details[i] = (pairs[2 * i] - pairs[2 * i + 1]) * scale;
}

template <class Number>
FOR_EACH_PROCESSOR void merge_pairs(const Number* __restrict sums, const Number* __restrict details,
                                    int count, Number* __restrict pairs) {
  constexpr auto scale = static_cast<Number>(HaarSteps::scale);
  for (long i = 0; i < count; ++i) {
    pairs[2 * i] = (sums[i] + details[i]) * scale;
    pairs[2 * i + 1] = (sums[i] - details[i]) * scale;
  }
}

template <class Number>
void transform_tiles(HaarSteps steps, std::int64_t length, Number* signal, Number* coefficients) {
  static const std::array<Number, haar_tile / 2> zeros{};
  alignas(64) std::array<Number, haar_tile> between;
  // Memory stands still during the coarser levels of a tile, so short tiles are faster.
  const std::int64_t tile = std::max(1024, 1 << steps.levels);
  for (std::int64_t first = 0; first < length; first += tile) {
    const auto size = static_cast<int>(std::min(tile, length - first));
    const auto sums = [&](int level) {
      if (level == steps.levels) return coefficients + (first >> level);
      return level == 0 ? signal + first : &between[tile >> level];
    };
    for (int step = 0; step < steps.levels; ++step) {
      const int level = steps.inverse ? steps.levels - step : step + 1;
      Number* details = steps.has_details ? coefficients + ((length + first) >> level) : nullptr;
      if (steps.inverse) {
        merge_pairs(sums(level), details ? details : zeros.data(), size >> level, sums(level - 1));
      } else {
        split_pairs(sums(level - 1), size >> level, sums(level), details);
      }
    }
  }
}

}  // namespace

void HostStream::haar(HaarSteps steps, const View& signal, const View& coefficients) {
  with_number(signal.precision, [&]<class Number>() {
    transform_tiles(steps, signal.entries(), signal.first<Number>(), coefficients.first<Number>());
  });
}

}  // namespace viaduct
