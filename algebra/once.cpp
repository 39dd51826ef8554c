// One command on matrices that come from outside the devices.
#include "algebra/once.hpp"

#include "algebra/distributed.hpp"
#include "algebra/streamed.hpp"

namespace viaduct {
namespace {

/// The operands of one piece of a command that is told to stream, however much room there seems.
constexpr std::size_t piece_bytes = 256 << 20;

Answer perform_resident(Algebra& algebra, Command command, std::span<const Source> operands,
                        const Sink& result) {
  Command release{Operation::release, {command.result = -1}};
  const Outcome outcome = Outcome::of([&] {
    for (const Source& operand : operands) {
      const MatrixId id = release.operands.emplace_back(release.operands.back() - 1);
      algebra.perform({.operation = Operation::create, .result = id, .shape = operand.shape});
      command.operands.push_back(id);
    }
    for (std::size_t i = 0; i < operands.size(); ++i)
      algebra.store(command.operands[i], operands[i]);
    Answer answer = algebra.perform(command);
    if (!answer.shape.empty()) algebra.fetch(command.result, result);
    return answer;
  });
  algebra.perform(release);
  return outcome.get();
}

/// A command on some rows and columns of its result, or of its operands if it gives a number.
struct Piece {
  std::vector<Source> operands;
  Sink result;

  Piece(Operation operation, std::span<const Source> whole, const Sink& all, Block area)
      : result(all.part(area)) {
    if (operation == Operation::multiply) {
      const std::int64_t inner = whole[0].shape.columns;
      operands = {whole[0].part({area.row, 0, area.rows, inner}),
                  whole[1].part({0, area.column, inner, area.columns})};
      return;
    }
    for (const Source& operand : whole)
      operands.push_back(
          operand.part(operation == Operation::transpose ? area.transposed() : area));
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = result.shape.bytes();
    for (const Source& operand : operands) sum += operand.shape.bytes();
    return sum;
  }
};

/// Halves the area until its pieces fit on the devices. Returns the command's number, if any.
double perform_in_pieces(Algebra& algebra, const Command& command, std::span<const Source> operands,
                         const Sink& result, Block area, std::size_t max_bytes) {
  const Piece piece(command.operation, operands, result, area);
  const bool is_least = area.rows == 1 && area.columns == 1;
  try {
    if (piece.bytes() <= max_bytes || is_least)
      return perform_resident(algebra, command, piece.operands, piece.result).value;
  } catch (const OutOfMemory&) {
    if (is_least) throw;
  }
  const bool is_norm = command.operation == Operation::norm1;
  const bool cuts_columns = is_norm ? area.columns > 1 : area.columns >= area.rows;
  const Tiling halves = cuts_columns ? Tiling{area, area.rows, (area.columns + 1) / 2}
                                     : Tiling{area, (area.rows + 1) / 2, area.columns};
  const std::array values{
      perform_in_pieces(algebra, command, operands, result, halves[0], max_bytes),
      perform_in_pieces(algebra, command, operands, result, halves[1], max_bytes)};
  return is_norm && cuts_columns ? largest_of(values) : values[0] + values[1];
}

}  // namespace

OnceAnswer perform_once(Algebra& algebra, const std::function<Pipeline&()>& pipeline, bool stream,
                        const Command& command, std::span<const Source> operands,
                        const Sink& result) {
  try {
    if (!stream) return {perform_resident(algebra, command, operands, result)};
  } catch (const OutOfMemory&) {
    if (!can_stream(command)) throw;
  }
  if (pipeline) return {stream_through(pipeline(), command, operands, result), true};
  std::vector<Shape> shapes(operands.size());
  std::ranges::transform(operands, shapes.begin(), &Source::shape);
  Answer answer;
  answer.shape = result_shape(command, shapes);
  answer.products = command.operation == Operation::multiply ? 1 : 0;
  answer.value = perform_in_pieces(algebra, command, operands, result,
                                   (answer.shape.empty() ? shapes.front() : answer.shape).whole(),
                                   stream ? piece_bytes : std::numeric_limits<std::size_t>::max());
  return {answer, true};
}

}  // namespace viaduct
