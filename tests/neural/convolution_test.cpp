// A device's own convolutions, against their definition.
#include <catch2/catch.hpp>

#include <random>

#include "compute/discovery.hpp"
#include "tests/support/rig.hpp"

using namespace viaduct;

namespace {

/// Calls `term(x, filters, y)` with the places of every product that the convolution adds up.
void for_each_term(const Convolution& c, const auto& term) {
  const Window& w = c.window;
  for (int y = 0; y < c.examples * size_of(c.to); ++y) {
    const int pixel = y / c.to.channels % pixels_of(c.to);
    for (int tap = 0; tap < w.height * w.width; ++tap) {
      const int row = pixel / c.to.width * w.down - w.top + tap / w.width;
      const int column = pixel % c.to.width * w.across - w.left + tap % w.width;
      if (row < 0 || row >= c.from.height || column < 0 || column >= c.from.width) continue;
      const int x = (y / size_of(c.to) * c.from.height + row) * c.from.width + column;
      const int filter = y % c.to.channels * w.height * w.width + tap;
      for (int i = 0; i < c.from.channels; ++i)
        term(c.x + x * c.from.channels + i, c.filters + filter * c.from.channels + i, c.y + y);
    }
  }
}

}  // namespace

TEST_CASE("convolutions of small whole numbers are exact, forward and back", "[device]") {
  using enum Convolution::Find;
  const auto device = open_tensor_device(test_device_info());
  if (!device->convolves()) {
    WARN("skipped: this device is given products instead");
    return;
  }
  // Channels in fours and not, strides, and sizes that leave tiles and slices partly filled.
  const auto [from, to, window] =
      GENERATE(table<Extent, Extent, Window>({{{3, 7, 9}, {5, 3, 11}, {2, 3, 2, 1, 0, 2}},
                                              {{36, 9, 7}, {68, 9, 7}, {3, 3, 1, 1, 1, 1}},
                                              {{8, 14, 9}, {12, 7, 3}, {3, 2, 2, 3, 1, 0}}}));
  constexpr Place each = 1 << 15;
  const Convolution c{GENERATE(y, x, filters), 0, each, 2 * each, 5, from, to, window};
  std::vector<float> expected(3 * each);
  std::minstd_rand draws(1);  // NOLINT(bugprone-random-generator-seed)
  for (float& value : expected) value = static_cast<float>(draws() % 7) - 3;
  device->reserve(3 * each, 1);
  device->write(TensorDevice::Store::arena, 0, std::as_bytes(std::span(expected)));
  device->prepare(std::array<Instruction, 1>{c})();
  std::vector<float> found(expected.size());
  device->read(0, found);

  const int filter_entries = to.channels * window.height * window.width * from.channels;
  if (c.find == y) std::fill_n(&expected[c.y], c.examples * size_of(to), 0);
  if (c.find == x) std::fill_n(&expected[c.x], c.examples * size_of(from), 0);
  if (c.find == filters) std::fill_n(&expected[c.filters], filter_entries, 0);
  for_each_term(c, [&](Place of_x, Place of_filters, Place of_y) {
    if (c.find == y) expected[of_y] += expected[of_x] * expected[of_filters];
    if (c.find == x) expected[of_x] += expected[of_y] * expected[of_filters];
    if (c.find == filters) expected[of_filters] += expected[of_x] * expected[of_y];
  });
  CHECK(std::ranges::mismatch(found, expected).in1 - found.begin() == 3 * each);
}
