// A case file of kind "matrix".
#include "apps/matrix/case.hpp"

#include <fmt/format.h>

#include "algebra/streamed.hpp"
#include "formats/casefile/case_table.hpp"
#include "formats/matrix_file.hpp"

namespace viaduct::matrix {
namespace {

/// An operation that a case may name, with its number of matrices and its command.
struct Recipe {
  std::string_view name;
  int matrices;
  Command command;
};

Command function_command(Function function) {
  return {.operation = Operation::function, .function = function};
}

const std::vector<Recipe>& recipes() {
  static const std::vector<Recipe> all{{"multiply", 2, {Operation::multiply}},
                                       {"add", 2, {Operation::combine, {}, {1, 1, 0}}},
                                       {"subtract", 2, {Operation::combine, {}, {1, -1, 0}}},
                                       {"transpose", 1, {Operation::transpose}},
                                       {"dot", 2, {Operation::dot}},
                                       {"norm1", 1, {Operation::norm1}},
                                       {"solve", 2, {Operation::solve}},
                                       {"inverse", 1, {Operation::inverse}},
                                       {"lu", 1, {Operation::lu}},
                                       {"expm", 1, function_command(Function::exp)},
                                       {"cosm", 1, function_command(Function::cos)},
                                       {"sinm", 1, function_command(Function::sin)},
                                       {"coshm", 1, function_command(Function::cosh)},
                                       {"sinhm", 1, function_command(Function::sinh)},
                                       {"polynomial", 1, {Operation::polynomial}}};
  return all;
}

void read_settings(const CaseTable& root, const Recipe& recipe, MatrixCase& result) {
  const Operation operation = recipe.command.operation;
  const auto setting = [&](std::string_view key, bool applies) {
    const auto value = root.find(key);
    if (value && !applies) value->reject("means nothing to {}; remove it", recipe.name);
    return value;
  };
  Command& command = result.command = recipe.command;
  setting("b", recipe.matrices == 2);
  if (const auto form =
          setting("form", operation == Operation::solve || operation == Operation::inverse))
    command.form = form->choice<Form>(form_names);
  if (const auto series = setting("series", operation == Operation::function))
    command.series = series->choice<Expansion>(series_names);
  if (const auto stream = setting("stream", can_stream(command))) result.stream = stream->boolean();
  const auto chunk = setting("chunk_MiB", can_stream(command));
  const auto streams = setting("streams", can_stream(command));
  if (chunk) {
    const double size = chunk->number();
    if (size < Streaming::least_chunk_mib || size > Streaming::most_chunk_mib) {
      chunk->reject("must be from {} to {} MiB, not {}", Streaming::least_chunk_mib,
                    Streaming::most_chunk_mib, size);
    }
    result.streaming.chunk_mib = size;
  }
  if (streams) result.streaming.streams = streams->integer(1, Streaming::most_streams);
  if (const auto& chosen = chunk ? chunk : streams) {
    if (result.stream == false) chosen->reject("is for streamed work; remove stream = false");
    result.stream = true;
  }
  setting("coefficients", operation == Operation::polynomial);
  if (operation != Operation::polynomial) return;
  for (const CaseValue& item : root.at("coefficients", "[1, 1, 0.5]").items(1000))
    command.numbers.push_back(item.number());
}

/// Vectors lie as NumPy would have them, and a dot product takes any two of one length.
void take_operands(std::span<const MatrixFile> files, MatrixCase& result) {
  const Operation operation = result.command.operation;
  const bool has_doubles = std::ranges::any_of(
      files, [](const MatrixFile& file) { return file.shape.precision == Precision::float64; });
  for (const MatrixFile& file : files) {
    const Source source =
        has_doubles && file.shape.precision == Precision::float32 ? in_doubles(file) : Source(file);
    const bool turns = operation == Operation::dot ? file.shape.rows == 1
                                                   : operation == Operation::multiply &&
                                                         file.is_flat() && &file == files.data();
    result.operands.push_back(turns ? source.transposed() : source);
    result.is_flat = result.is_flat || file.is_flat();
  }
}

}  // namespace

MatrixCase read_matrix_document(const toml::table& document, CaseSource source) {
  constexpr std::array<std::string_view, 2> matrix_keys{"a", "b"};
  const CaseTable root = CaseValue(document, "")
                             .table({"kind", "operation", "a", "b", "form", "series",
                                     "coefficients", "stream", "chunk_MiB", "streams"});
  std::vector<std::string_view> names;
  for (const Recipe& recipe : recipes()) names.push_back(recipe.name);
  const CaseValue operation = root.at("operation", "\"multiply\"");
  const Recipe& recipe = recipes()[operation.choice<std::size_t>(names)];

  MatrixCase result;
  result.operation = recipe.name;
  read_settings(root, recipe, result);
  std::vector<MatrixFile> files;
  for (const std::string_view key : std::span(matrix_keys).first(recipe.matrices)) {
    const TableFile file = root.at(key, fmt::format("\"{}.npy\"", key)).table_file(source);
    files.push_back(read_matrix(file, source.warnings));
  }
  take_operands(files, result);
  std::vector<Shape> shapes;
  shapes.reserve(files.size());
  for (const Source& operand : result.operands) shapes.push_back(operand.shape);
  try {
    result.shape = result_shape(result.command, shapes);
  } catch (const InputError& misfit) {
    throw InputError("{}: {}", operation.place(), misfit.what());
  }
  static_cast<CaseSource&>(result) = std::move(source);
  return result;
}

}  // namespace viaduct::matrix
