// A sweep as a device sees it.
#include "compute/sweep.hpp"

#include <cmath>

namespace viaduct {

void Sweep::set_shapes(std::span<const float> rows) {
  constexpr float rounding = 1e-4F;  // more than a sum of 256 modes can have
  const std::size_t modes = frequency_ratios.size();
  const std::size_t count = rows.size() / modes;
  const auto row = [&](std::size_t point) { return rows.subspan(point * modes, modes); };
  std::vector<float> bounds;
  shapes.clear();
  for (std::size_t first = 0; first < count; first += points_per_region) {
    bounds.resize(bounds.size() + 2 * modes, rounding);
    const std::span largest = std::span(bounds).last(2 * modes).first(modes);
    const std::span chord_errors = std::span(bounds).last(modes);
    const auto add = [&](std::size_t point, std::size_t near, std::size_t far) {
      const float share =
          far > near ? static_cast<float>(point - near) / static_cast<float>(far - near) : 0;
      for (std::size_t m = 0; m < modes; ++m) {
        const float shape = shapes.emplace_back(row(point)[m]);
        const float chord = std::lerp(row(near)[m], row(far)[m], share);
        largest[m] = std::max(largest[m], std::abs(shape) + rounding);
        chord_errors[m] = std::max(chord_errors[m], std::abs(shape - chord) + rounding);
      }
    };
    add(first, first, first);
    const std::size_t last = std::min(first + points_per_region, count) - 1;
    for (std::size_t near = first; near < last; near += points_per_group) {
      const std::size_t far = std::min(near + points_per_group, last);
      add(far, near, far);
      for (std::size_t point = near + 1; point < far; ++point) add(point, near, far);
    }
  }
  points = static_cast<int>(count);
  shapes.insert(shapes.end(), bounds.begin(), bounds.end());
}

}  // namespace viaduct
