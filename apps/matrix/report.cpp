// What a matrix case has to report.
#include "apps/matrix/report.hpp"

#include <fmt/format.h>

#include "formats/report/summary_parts.hpp"
#include "formats/report/wording.hpp"

namespace viaduct::matrix {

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
                         ? outcome.own_device->name
                         : fmt::format("{}, {}", counted(std::ssize(outcome.run.servers), "server"),
                                       outcome.run.servers.front().name));
  if (const auto& [chunk_mib, streams] = outcome.streaming; chunk_mib && streams) {
    text += labelled("streamed", fmt::format("in chunks of {:.3g} MiB, on {} for each device",
                                             *chunk_mib, counted(*streams, "stream")));
  }
  if (input.command.operation == Operation::function) {
    text += labelled("method", fmt::format("degree {}, {}, {}", answer.degree,
                                           counted(answer.halvings, "halving"),
                                           counted(answer.products, "product")));
  }
  text += input.shape.empty() ? labelled("value", fmt::to_string(answer.value))
                              : labelled("result", input.shape.text() + ", in result.npy");
  return text + warning_lines(outcome.warnings);
}

std::string summary_json(const MatrixCase& input, const MatrixOutcome& outcome) {
  const OnceAnswer& answer = outcome.answer;
  const Command& command = input.command;
  const auto shape_json = [](const Shape& shape) {
    return Json::array({shape.rows, shape.columns});
  };
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  Json summary = run_json("matrix", outcome.run);
  summary.update(
      {{"operation", input.operation},
       {"precision", precision_name(input.operands[0].shape.precision)},
       {"device", outcome.own_device ? outcome.own_device->kind : outcome.run.servers[0].device},
       {"streamed", answer.streamed},
       {"chunk_MiB", or_null(outcome.streaming.chunk_mib)},
       {"streams", or_null(outcome.streaming.streams)},
       {"transport", answer.transport.empty() ? Json() : Json(answer.transport)},
       {"products", answer.products}});
  summary.update(input.shape.empty() ? Json{{"value", answer.value}}
                                     : Json{{"shape", shape_json(input.shape)}});
  Json inputs{{"operation", input.operation}};
  for (std::size_t i = 0; i < input.operands.size(); ++i)
    inputs[i == 0 ? "a" : "b"] = input.files[i + 1].string();
  if (command.operation == Operation::function) {
    summary.update({{"degree", answer.degree}, {"halvings", answer.halvings}});
    inputs["series"] = name_of(command.series, series_names);
  }
  if (command.operation == Operation::polynomial) inputs["coefficients"] = command.numbers;
  if (command.operation == Operation::solve || command.operation == Operation::inverse)
    inputs["form"] = name_of(command.form, form_names);
  summary.update(
      {{"warnings", outcome.warnings}, {"inputs", inputs}, {"ranks", ranks_json(outcome.run)}});
  return text_of(summary) + "\n";
}

}  // namespace viaduct::matrix
