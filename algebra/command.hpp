// What can be asked of matrices that stay on their devices, and the answer.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/dense.hpp"

namespace viaduct {

/// A function of a square matrix that can be computed.
enum class Function { exp, cos, sin, cosh, sinh };
constexpr std::array<std::string_view, 5> function_names{"exp", "cos", "sin", "cosh", "sinh"};

/// The series whose truncation approximates a matrix function.
enum class Expansion { taylor, bernoulli, hermite };
constexpr std::array<std::string_view, 3> series_names{"taylor", "bernoulli", "hermite"};

/// The structure that a solver may assume of a matrix.
enum class Form { general, symmetric, lower, upper };
constexpr std::array<std::string_view, 4> form_names{"general", "symmetric", "lower", "upper"};

/// A matrix, by a number that its client chose.
using MatrixId = std::int64_t;

/// What a command does with its operands.
enum class Operation {
  create,   ///< of `shape`, with its entries undefined
  release,  ///< the operands
  multiply,
  combine,  ///< each operand times its number, and I times the last number
  transpose,
  norm1,
  dot,
  solve,
  inverse,
  lu,
  function,
  polynomial,  ///< whose coefficients are the numbers
  evaluate,    ///< the same, from the operands x, x², x³ and so on
  unscale,     ///< f(2^s x) from the operand f(x), where s is the number
  multiply_entries,
};
constexpr std::array<std::string_view, 15> operation_names{
    "create",   "release",    "multiply", "combine", "transpose",
    "norm1",    "dot",        "solve",    "inverse", "lu",
    "function", "polynomial", "evaluate", "unscale", "multiply_entries"};

/// One operation on resident matrices, with its operands, its options and the id of its result.
struct Command {
  Operation operation{};
  std::vector<MatrixId> operands{};
  std::vector<double> numbers{};
  MatrixId result = 0;
  Shape shape{};
  Form form{};
  Function function{};
  Expansion series{};

  void serialize(auto& archive) {
    archive(operation, operands, numbers, result, shape, form, function, series);
  }
};

/// Of the matrix that the command makes; empty if it makes none. Operands that do not fit it or
/// each other are an InputError.
Shape result_shape(const Command& command, std::span<const Shape> operands);

/// What a command returns: its result's shape or value, any pivots, and counts of the work done.
struct Answer {
  Shape shape;
  double value = 0;
  std::vector<int> pivots;
  int products = 0, degree = 0, halvings = 0;
  std::string transport;  ///< that its panels took, if any travelled

  void serialize(auto& archive) {
    archive(shape, value, pivots, products, degree, halvings, transport);
  }
};

/// An answer or its InputError, on the way from one process to another.
struct Outcome {
  enum class Fault { none, input, memory };

  static Outcome of(const std::function<Answer()>& job);
  [[nodiscard]] Answer get() const;
  void serialize(auto& archive) { archive(answer, fault, message); }

  Answer answer;
  Fault fault{};
  std::string message;
};

/// The interface to dense matrices that stay on devices. This process may hold them, or a pool's
/// servers, or another program's.
class Algebra {
 public:
  virtual ~Algebra() = default;

  /// Returns when the work is done. After an InputError all matrices are as they were.
  virtual Answer perform(const Command& command) = 0;
  /// Of a matrix that has that shape.
  virtual void store(MatrixId matrix, const Source& source) = 0;
  virtual void fetch(MatrixId matrix, const Sink& sink) = 0;
};

}  // namespace viaduct
