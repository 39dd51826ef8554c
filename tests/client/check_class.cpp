// The C++ client as a program of its own, against answers worked by hand. Prints what is wrong.
#include <viaduct/matrix.hpp>

#include <cmath>
#include <iostream>

namespace {

int faults = 0;

template <class Number>
void expect(const char* name, const std::vector<Number>& found,
            const std::vector<double>& expected) {
  const auto is_near = [](double x, double y) { return std::abs(x - y) <= 1e-5; };  // for floats
  if (std::equal(found.begin(), found.end(), expected.begin(), expected.end(), is_near)) return;
  std::cerr << name << " is wrong with numbers of " << sizeof(Number) << " bytes\n";
  ++faults;
}

template <class Number>
void check_class(const viaduct::Devices& devices) {
  using Matrix = viaduct::Matrix<Number>;
  const std::vector<Number> entries{1, 4, 2, 4};
  const Matrix a(devices, 2, 2, entries);
  const Matrix swap(devices, 2, 2, std::vector<Number>{0, 1, 1, 0});
  expect("by rows", a.entries(viaduct::Order::by_rows), {1, 2, 4, 4});
  expect("operators", (-(a * swap) / 2 + transpose(a) * 3 - a).entries(), {1, 0, 9.5, 6});
  expect("axpy", add_identity(axpy(2, swap, a)).entries(), {2, 6, 4, 5});
  expect("numbers", std::vector{norm1(a), dot(a, swap), devices.dot(entries, entries)}, {6, 6, 37});
  expect("inverse", inverse(a).entries(), {-1, 1, 0.5, -0.25});
  expect("solve", solve(a, swap, "upper").entries(), {-0.5, 0.25, 1, 0});
  expect("lu", lu(a).first.entries(), {4, 0.25, 4, 1});
  expect("pivots", lu(a).second, {1, 1});
  expect("polynomial", polynomial({1, 2, 3}, swap).entries(), {4, 2, 2, 4});
  // The square of `swap` is I.
  expect("circular", (cosm(swap) + sinm(swap, "hermite")).entries(),
         {std::cos(1), std::sin(1), std::sin(1), std::cos(1)});
  expect("hyperbolic", (coshm(swap) + sinhm(swap) - expm(swap)).entries(), {0, 0, 0, 0});
  try {
    expect("a singular inverse", inverse(a - a).entries(), {});
  } catch (const std::invalid_argument&) {
    expect("after an error", a.entries(), {1, 4, 2, 4});
  }
}

void check_kernel() {
  const viaduct::Devices devices("cpu", 0, {.chunk_mib = 1.0 / 512, .streams = 2});
  const std::vector<float> x(600, 2);
  std::vector<float> y(x.size());
  devices.stream<float>(600, {x}, {y}, [](const viaduct::Chunk<float>& chunk) {
    for (int i = 0; i < chunk.items(); ++i) chunk.output(0)[i] = chunk.input(0)[i] * chunk.items();
  });
  expect("chunks of 512 floats", std::vector{y[0], y[511], y[512], y[599]}, {1024, 1024, 176, 176});
  try {
    devices.stream<float>(600, {x}, {}, [](const auto& /*chunk*/) { throw std::domain_error(""); });
    expect("a kernel that throws", x, {});
  } catch (const std::domain_error&) {
    expect("after a kernel's error", std::vector{devices.dot(x, x)}, {2400});
  }
}

}  // namespace

int main() try {
  const viaduct::Devices devices("cpu");
  check_class<double>(devices);
  check_class<float>(devices);
  check_kernel();
  return faults;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
