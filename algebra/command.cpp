// The check of a command against its operands.
#include "algebra/command.hpp"

#include <algorithm>
#include <cmath>

#include "algebra/transfer.hpp"
#include "base/names.hpp"

namespace viaduct {
namespace {

constexpr std::size_t max_coefficients = 1000;
constexpr double max_doublings = 2000;

Shape square(const Shape& a, std::string_view purpose) {
  if (a.rows == a.columns) return a;
  throw InputError("the matrix is {}, but {} needs a square one", a.text(), purpose);
}

Shape common(std::span<const Shape> operands, std::string_view purpose) {
  for (const Shape& other : operands) {
    if (other == operands.front()) continue;
    throw InputError("the matrices are {} and {}, but {} needs equal shapes",
                     operands.front().text(), other.text(), purpose);
  }
  return operands.front();
}

Shape product_shape(const Shape& a, const Shape& b, std::string_view purpose) {
  if (a.columns == b.rows) return {a.rows, b.columns, a.precision};
  throw InputError(
      "the matrices are {} and {}, but {} needs as many rows in the second as columns in the first",
      a.text(), b.text(), purpose);
}

Shape polynomial_shape(std::span<const double> coefficients, std::span<const Shape> powers) {
  if (coefficients.empty() || coefficients.size() > max_coefficients ||
      !std::ranges::all_of(coefficients, [](double c) { return std::isfinite(c); })) {
    throw InputError("a polynomial needs 1 to {} finite coefficients", max_coefficients);
  }
  return square(common(powers, "a polynomial"), "a polynomial");
}

Shape unscaled_shape(const Command& command, const Shape& value) {
  if (command.function == Function::sin || command.function == Function::sinh)
    throw InputError("only exp, cos and cosh can be unscaled from their own value");
  const double count = command.numbers[0];
  if (count < 0 || count > max_doublings || count != std::floor(count))
    throw InputError("the number of doublings must be a whole number from 0 to {}", max_doublings);
  return square(value, "unscaling");
}

Shape new_shape(const Shape& shape) {
  if (std::min(shape.rows, shape.columns) > 0 &&
      std::max(shape.rows, shape.columns) <= longest_side)
    return shape;
  throw InputError("the matrix is {}, but needs 1 to {} rows and columns", shape.text(),
                   longest_side);
}

bool has_its_parts(const Command& command, std::size_t operands) {
  switch (command.operation) {
    using enum Operation;
    case create:
      return operands == 0;
    case multiply:
    case multiply_entries:
    case dot:
    case solve:
      return operands == 2;
    case combine:
      return operands > 0 && command.numbers.size() == operands + 1;
    case evaluate:
      return operands > 0;
    case unscale:
      return operands == 1 && command.numbers.size() == 1;
    default:
      return operands == 1;
  }
}

}  // namespace

Shape result_shape(const Command& command, std::span<const Shape> operands) {
  if (!has_its_parts(command, operands.size()))
    throw InputError("{} has the wrong number of arguments",
                     name_of(command.operation, operation_names));
  for (const Shape& other : operands) {
    if (new_shape(other).precision != operands.front().precision)
      throw InputError("one matrix has single precision and another double; convert one of them");
  }
  switch (command.operation) {
    using enum Operation;
    case create:
      return new_shape(command.shape);
    case multiply:
      return product_shape(operands[0], operands[1], "a product");
    case multiply_entries:
      return common(operands, "a product of entries");
    case combine:
      return common(operands, "a sum");
    case transpose:
      return {operands[0].columns, operands[0].rows, operands[0].precision};
    case dot:
      common(operands, "a dot product");
      return {};
    case solve:
      return product_shape(square(operands[0], "a solve"), operands[1], "a solve");
    case inverse:
      return square(operands[0], "an inverse");
    case lu:
      return square(operands[0], "LU");
    case function:
      return square(operands[0], name_of(command.function, function_names));
    case polynomial:
    case evaluate:
      return polynomial_shape(command.numbers, operands);
    case unscale:
      return unscaled_shape(command, operands[0]);
    case norm1:
    case release:
      break;
  }
  return {};
}

Outcome Outcome::of(const std::function<Answer()>& job) {
  try {
    return {job(), Fault::none, {}};
  } catch (const OutOfMemory& error) {
    return {{}, Fault::memory, error.what()};
  } catch (const InputError& error) {
    return {{}, Fault::input, error.what()};
  }
}

Answer Outcome::get() const {
  if (fault == Fault::memory) throw OutOfMemory("{}", message);
  if (fault == Fault::input) throw InputError("{}", message);
  return answer;
}

}  // namespace viaduct
