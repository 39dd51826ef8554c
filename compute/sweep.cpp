// A sweep as a device sees it.
#include "compute/sweep.hpp"

#include <cmath>

namespace viaduct {

void Sweep::set_shapes(std::span<const float> rows) {
  constexpr float rounding = 1e-4F;  // more than a sum of 256 modes can have
  const std::size_t modes = frequency_ratios.size();
  const auto row = [&](std::size_t point) { return rows.subspan(point * modes, modes); };
  const auto add = [&](std::size_t point) {
    shapes.insert(shapes.end(), row(point).begin(), row(point).end());
  };
  shapes.assign(modes, rounding);
  add(0);
  const std::size_t last = rows.size() / modes - 1;
  for (std::size_t near = 0; near < last; near += points_per_group) {
    const std::size_t far = std::min(near + points_per_group, last);
    add(far);
    for (std::size_t point = near + 1; point < far; ++point) {
      add(point);
      const float share = static_cast<float>(point - near) / static_cast<float>(far - near);
      for (std::size_t m = 0; m < modes; ++m) {
        const float chord = std::lerp(row(near)[m], row(far)[m], share);
        shapes[m] = std::max(shapes[m], std::abs(row(point)[m] - chord) + rounding);
      }
    }
  }
}

}  // namespace viaduct
