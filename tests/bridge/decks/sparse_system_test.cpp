// The sparse eigensolver on chains of springs, whose modes are known.
#include <catch2/catch.hpp>

#include <cmath>
#include <numbers>

#include "bridge/decks/sparse_system.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

/// Separate chains of unit springs between two walls, with a unit mass at every `spacing`th joint.
SparseSystem chains(int count, int masses, int spacing = 1) {
  const int joints = (masses + 1) * spacing - 1;
  SparseMatrix stiffness;
  stiffness.order = count * joints;
  SparseMatrix mass = stiffness;
  for (int i = 0; i < stiffness.order; ++i) {
    stiffness.add(i, i, 2);
    if (i % joints > 0) stiffness.add(i, i - 1, -1);
    if ((i % joints + 1) % spacing == 0) mass.add(i, i, 1);
  }
  return {stiffness, mass};
}

double chain_frequency(int mode, int masses) {
  return 2 * std::sin(mode * std::numbers::pi / (2 * masses + 2));
}

}  // namespace

TEST_CASE("every copy of a repeated frequency is found") {
  const Eigenmodes modes = chains(7, 100).lowest(16);
  for (int i = 0; i < 16; ++i)
    CHECK(modes.frequencies.at(i) == Approx(chain_frequency(i / 7 + 1, 100)).epsilon(1e-9));
}

TEST_CASE("a system gives the modes that it has, however few, and joints may have no mass") {
  const int masses = GENERATE(1, 2, 5);
  const int spacing = GENERATE(1, 30);
  const Eigenmodes modes = chains(1, masses, spacing).lowest(8);
  REQUIRE(std::ssize(modes.frequencies) == masses);
  for (int i = 0; i < masses; ++i) {
    CHECK(modes.frequencies[i] ==
          Approx(chain_frequency(i + 1, masses) / std::sqrt(spacing)).epsilon(1e-9));
  }
  CHECK(std::abs(modes.vector(0)[spacing - 1]) ==
        Approx(std::sqrt(2.0 / (masses + 1)) * std::sin(std::numbers::pi / (masses + 1))));
}
