// Supports in other programs' matrices, and the digits that those are printed with.
#include <catch2/catch.hpp>

#include <fmt/format.h>

#include <map>
#include <numbers>

#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;
using Catch::Matchers::Contains;

namespace {

using Entries = std::map<std::pair<int, int>, double>;  // of both triangles, counted from 1

/// A free beam of 20 m, with a deflection and a turn at each node.
struct FreeBeam {
  explicit FreeBeam(int count, double bending = 2.0123456789e10)
      : elements(count), order(2 * count + 2) {
    const double h = 20.0 / count;
    const std::array<double, 16> k{12,  6 * h,  -12, 6 * h,  6 * h, 4 * h * h, -6 * h, 2 * h * h,
                                   -12, -6 * h, 12,  -6 * h, 6 * h, 2 * h * h, -6 * h, 4 * h * h};
    for (int first = 1; first < 2 * count; first += 2) {
      for (int i = 0; i < 16; ++i)
        stiffness[{first + i / 4, first + i % 4}] += bending / (h * h * h) * k.at(i);
      for (const int node : {first, first + 2}) mass[{node, node}] += 12000 * h / 2;
    }
    exact_hz = std::numbers::pi / 800 * std::sqrt(bending / 12000);
  }

  void hold(int row, bool also_column, double diagonal = 1) {
    for (Entries* matrix : {&stiffness, &mass}) {
      std::erase_if(*matrix, [=](const auto& entry) {
        return entry.first.first == row || (also_column && entry.first.second == row);
      });
      (*matrix)[{row, row}] = diagonal;
    }
  }

  int constrain(const std::map<int, double>& sum) {
    ++order;
    for (const auto& [row, factor] : sum)
      stiffness[{order, row}] = stiffness[{row, order}] = factor;
    return order;
  }

  [[nodiscard]] double first_hz(int digits = 17, bool keeps_zeros = false) const {
    const auto text = [&](const Entries& matrix) {
      std::string all = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n",
                                    order, matrix.size());
      for (const auto& [at, value] : matrix)
        all += fmt::format(fmt::runtime(keeps_zeros ? "{} {} {:#.{}g}\n" : "{} {} {:.{}g}\n"),
                           at.first, at.second, value, digits);
      return all;
    };
    std::string track = "x_m,dof\n";
    for (int node = 0; node <= elements; ++node)
      track += fmt::format("{:.8f},{}\n", 20.0 * node / elements, 2 * node + 1);
    return frequencies_of(case_of(
        "model = 'matrices'\nspans_m = 20\nstiffness = 'k.mtx'\nmass = 'm.mtx'\ntrack = 't.csv'\n",
        {}, {{"k.mtx", text(stiffness)}, {"m.mtx", text(mass)}, {"t.csv", track}}))[0];
  }

  int elements, order;
  Entries stiffness, mass;
  double exact_hz;
};

}  // namespace

TEST_CASE("supports count however a program has put them into its matrices") {
  FreeBeam beam(20);
  const int last = 41;
  SECTION("rows of the identity") {
    const bool also_column = GENERATE(true, false);
    const double diagonal = GENERATE(1, 1e6);
    for (const int row : {1, last}) beam.hold(row, also_column, diagonal);
  }
  SECTION("multipliers") {
    for (const int row : {1, last}) beam.constrain({{row, 1e9}});
  }
  SECTION("multipliers of sums, one of which is needless") {
    beam.constrain({{1, 1}, {last, 2}});
    beam.constrain({{1, 1}, {last, -1}});
    beam.constrain({{1, 3}});
    beam.constrain({{2, 1}, {last + 1, 1}});  // the first mode is symmetric
  }
  SECTION("pairs of multipliers") {
    for (const int row : {1, last}) {
      const int one = beam.constrain({{row, 1e9}});
      const int other = beam.constrain({{row, 1e9}, {one, 1e9}});
      beam.stiffness[{one, one}] = beam.stiffness[{other, other}] = -1e9;
    }
  }
  CHECK(beam.first_hz() == Approx(beam.exact_hz).epsilon(1e-5));
}

TEST_CASE("printed digits are enough for a coarse mesh or exact entries, and refused otherwise") {
  const auto held = [](FreeBeam beam) {
    for (const int row : {1, beam.order - 1}) beam.hold(row, true);
    return beam;
  };
  const FreeBeam coarse = held(FreeBeam(9));
  CHECK(coarse.first_hz(6) == Approx(coarse.exact_hz).epsilon(0.005));
  const FreeBeam exact = held(FreeBeam(80, 2e10));
  CHECK(exact.first_hz(6) == Approx(exact.exact_hz).epsilon(1e-5));
  const FreeBeam fine = held(FreeBeam(61));
  CHECK(fine.first_hz(12) == Approx(fine.exact_hz).epsilon(1e-5));
  CHECK_THROWS_WITH(fine.first_hz(GENERATE(4, 6, 7)), Contains("17 digits"));
}

TEST_CASE("rounded entries are refused also where they are printed again with all digits") {
  const auto held = [](FreeBeam beam, auto round) {
    for (const int row : {1, beam.order - 1}) beam.hold(row, true);
    for (auto& entry : beam.stiffness) entry.second = round(entry.second);
    return beam;
  };
  const auto six = [](double value) { return std::stod(fmt::format("{:g}", value)); };
  const auto single = [](double value) {
    return std::stod(fmt::format("{}", static_cast<float>(value)));
  };
  CHECK_THROWS_WITH(held(FreeBeam(61), six).first_hz(17, true), Contains("17 digits"));
  CHECK_THROWS_WITH(held(FreeBeam(97), single).first_hz(17, true), Contains("17 digits"));
  const FreeBeam exact = held(FreeBeam(80, 2.3457e10), std::identity());
  CHECK(exact.first_hz(17, true) == Approx(exact.exact_hz).epsilon(1e-5));
}
