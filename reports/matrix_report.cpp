// A matrix case in words.
#include "reports/matrix_report.hpp"

#include <fmt/format.h>

#include "reports/wording.hpp"

namespace viaduct {

std::string work_text(const MatrixCase& input) {
  const Shape& a = input.operands.front().shape;
  return fmt::format("{} of {}{}, in {} precision", input.operation, a.text(),
                     input.operands.size() > 1 ? " and " + input.operands[1].shape.text() : "",
                     a.precision == Precision::float64 ? "double" : "single");
}

std::string verdict_text(const MatrixCase& input, const MatrixOutcome& outcome) {
  const OnceAnswer& answer = outcome.answer;
  std::string text =
      fmt::format("{}: {}, in {}\n", input.name, work_text(input), duration(outcome.run.seconds));
  text +=
      labelled("on", outcome.own_device
                         ? outcome.own_device->name + (answer.streamed ? ", streamed" : "")
                         : fmt::format("{}, {}", counted(std::ssize(outcome.run.servers), "server"),
                                       outcome.run.servers.front().name));
  if (input.command.operation == Operation::function) {
    text += labelled("method", fmt::format("degree {}, {}, {}", answer.degree,
                                           counted(answer.halvings, "halving"),
                                           counted(answer.products, "product")));
  }
  text += input.shape.empty() ? labelled("value", fmt::to_string(answer.value))
                              : labelled("result", input.shape.text() + ", in result.npy");
  for (const std::string& warning : input.warnings) text += labelled("warning", warning);
  return text;
}

}  // namespace viaduct
