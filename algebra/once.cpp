// One command on matrices that come from outside the devices.
#include "algebra/once.hpp"

#include "algebra/streamed.hpp"

namespace viaduct {
namespace {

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

}  // namespace

OnceAnswer perform_once(Algebra& algebra, const std::function<Pipeline&()>& pipeline, bool stream,
                        const Command& command, std::span<const Source> operands,
                        const Sink& result) {
  try {
    if (!stream) return {perform_resident(algebra, command, operands, result)};
  } catch (const OutOfMemory&) {
    if (!can_stream(command)) throw;
  }
  return {stream_through(pipeline(), command, operands, result), true};
}

}  // namespace viaduct
