// The free swing of a damped spring, x' = A x, by the matrix exponential.
//   matrix_example [SERVERS]
#include <viaduct/matrix.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  const viaduct::Devices devices("auto", argc > 1 ? std::stoi(argv[1]) : 0);
  using Matrix = viaduct::Matrix<double>;
  const Matrix a(devices, 2, 2, std::vector{0.0, 1.0, -4.0, -0.2}, viaduct::Order::by_rows);
  const Matrix start(devices, 2, 1, std::vector{1.0, 0.0});

  const Matrix transition = expm(3 * a);
  const std::vector<double> x = (transition * start).entries();
  // Its integral over those 3 s solves A y = (exp(3 A) - I) x(0).
  const std::vector<double> y = solve(a, add_identity(transition, -1) * start).entries();

  std::cout.precision(12);
  std::cout << "displacement " << x[0] << "\nvelocity " << x[1] << "\nmean " << y[0] / 3 << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
