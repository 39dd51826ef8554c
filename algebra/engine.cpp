// From a command to its mathematics.
#include "algebra/engine.hpp"

#include <optional>

#include "algebra/functions.hpp"
#include "algebra/polynomial.hpp"
#include "algebra/solvers.hpp"
#include "base/names.hpp"

namespace viaduct {
namespace {

Distributed combination(std::span<const double> factors, Powers operands) {
  std::vector<Scaled> terms;
  for (const Distributed* operand : operands) terms.push_back({factors[terms.size()], operand});
  Distributed sum = operands.front()->like();
  assign(sum, terms, factors.back());
  return sum;
}

std::optional<Distributed> carry_out(const Command& command, Powers in, Answer& answer) {
  switch (command.operation) {
    case Operation::multiply:
      return *in[0] * *in[1];
    case Operation::multiply_entries:
      return entrywise_product(*in[0], *in[1]);
    case Operation::combine:
      return combination(command.numbers, in);
    case Operation::transpose:
      return transposed(*in[0]);
    case Operation::norm1:
      answer.value = norm1(*in[0]);
      break;
    case Operation::dot:
      answer.value = dot(*in[0], *in[1]);
      break;
    case Operation::solve:
      return solve(*in[0], *in[1], command.form);
    case Operation::inverse:
      return inverse(*in[0], command.form);
    case Operation::lu: {
      LuFactors factors = lu(*in[0]);
      answer.pivots = std::move(factors.pivots);
      return std::move(factors.packed);
    }
    case Operation::function: {
      FunctionValue value = function_of(copy_of(*in[0]), command.function, command.series);
      answer.degree = value.degree;
      answer.halvings = value.halvings;
      return std::move(value.matrix);
    }
    case Operation::polynomial:
      return polynomial(command.numbers, *in[0]);
    case Operation::evaluate:
      return evaluate(command.numbers, in);
    case Operation::unscale:
      return doubled(*in[0], command.function, static_cast<int>(command.numbers[0]));
    case Operation::create:
    case Operation::release:
      break;
  }
  return std::nullopt;
}

}  // namespace

Answer Engine::perform(const Command& command) {
  Answer answer;
  if (command.operation == Operation::release) {
    for (const MatrixId matrix : command.operands) matrices_.erase(matrix);
    return answer;
  }
  std::vector<const Distributed*> operands;
  std::vector<Shape> shapes;
  shapes.reserve(command.operands.size());
  for (const MatrixId matrix : command.operands)
    shapes.push_back(operands.emplace_back(&at(matrix))->shape());
  answer.shape = result_shape(command, shapes);
  const std::int64_t products_before = grid_->products;
  std::optional<Distributed> result = command.operation == Operation::create
                                          ? Distributed(*grid_, answer.shape)
                                          : carry_out(command, operands, answer);
  grid_->stream->wait();
  if (result) matrices_.insert_or_assign(command.result, std::move(*result));
  answer.products = static_cast<int>(grid_->products - products_before);
  if (answer.products > 0 && grid_->team->size() > 1)
    answer.transport = name_of(grid_->along_column.transport(), transport_names);
  return answer;
}

}  // namespace viaduct
