// Algebra on matrices that only pass through the devices.
#include "algebra/streamed.hpp"

#include <cmath>
#include <numeric>

#include "algebra/distributed.hpp"

namespace viaduct {
namespace {

Tiling squares(const Shape& shape, std::size_t bytes) {
  const auto side = static_cast<std::int64_t>(std::sqrt(bytes / size_of(shape.precision)));
  return {shape.whole(), side, side};
}

/// The longest runs where all lie in one order, and otherwise squares, which are fair to both.
/// Each is of several chunks, since a stream stands still while it waits for a tile's result.
Tiling shared_tiles(const Pipeline& pipeline, const Storage& a, const Storage& b) {
  const std::size_t bytes = 4 * pipeline.chunk_bytes();
  const bool alike = a.by_rows == b.by_rows || std::min(a.shape.rows, a.shape.columns) == 1;
  return alike ? a.chunks(a.shape.whole(), bytes) : squares(a.shape, bytes);
}

double streamed_dot(Pipeline& pipeline, const Source& a, const Source& b) {
  if (a.by_rows) return streamed_dot(pipeline, a.transposed(), b.transposed());
  const Tiling tiles = shared_tiles(pipeline, a, b);
  std::vector<double> parts(tiles.count());  // summed in order, whichever stream ends first
  pipeline.run(tiles, [&](StagedStream& staged, Block tile, std::int64_t index) {
    const DeviceMatrix left = staged.load(a, tile);
    const DeviceMatrix right = staged.load(b, tile);
    const Shape column{left.entries(), 1, left.precision};
    parts[index] = staged.stream()
                       .column_sums({PRODUCT, {{{left.memory, column}}, {{right.memory, column}}}})
                       .front();
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

// A staged stream takes whole columns, so that each is summed in one order.
double streamed_norm1(Pipeline& pipeline, const Source& a) {
  const Tiling chunks = a.chunks(a.shape.whole(), pipeline.chunk_bytes());
  const std::int64_t width =
      a.by_rows ? squares(a.shape, pipeline.chunk_bytes()).columns : chunks.columns;
  const Tiling strips{a.shape.whole(), a.shape.rows, width};
  std::vector<double> largest(strips.count());
  pipeline.run(strips, [&](StagedStream& staged, Block strip, std::int64_t index) {
    const Tiling pieces = a.chunks(strip, pipeline.chunk_bytes());
    const DeviceMatrix ones =
        put_column(staged.stream(), std::vector(pieces[0].rows, 1.0), a.shape.precision);
    std::vector<double> sums(strip.columns);
    for (std::int64_t i = 0; i < pieces.count(); ++i) {
      const DeviceMatrix piece = staged.load(a, pieces[i]);
      const auto more = staged.stream().column_sums({MAGNITUDE, {{piece}, {ones.repeated(width)}}});
      std::ranges::transform(sums, more, sums.begin(), std::plus());
    }
    largest[index] = largest_of(sums);
  });
  return largest_of(largest);
}

void streamed_sum(Pipeline& pipeline, std::span<const Source> terms,
                  std::span<const double> factors, const Sink& result) {
  const auto odd = std::ranges::find(terms, !result.by_rows, &Source::by_rows);
  const Tiling tiles = shared_tiles(pipeline, result, odd == terms.end() ? terms.front() : *odd);
  pipeline.run(tiles, [&](StagedStream& staged, Block tile, std::int64_t /*index*/) {
    std::vector<DeviceMatrix> loaded;
    Expression sum;
    for (std::size_t i = 0; i < terms.size(); ++i)
      sum.terms.push_back({loaded.emplace_back(staged.load(terms[i], tile)), factors[i]});
    staged.stream().assign(loaded.front(), sum);
    staged.save(loaded.front(), result, tile);
  });
}

// Each stream holds a tile of each matrix. The larger they are, the less often a and b travel.
void streamed_product(Pipeline& pipeline, const Source& a, const Source& b, const Sink& c) {
  const std::size_t max_bytes = std::min<std::size_t>(128 << 20, 128 * pipeline.chunk_bytes());
  const Tiling tiles = squares(
      c.shape, std::min(std::max(pipeline.staged_bytes() / 3, pipeline.chunk_bytes()), max_bytes));
  pipeline.run(tiles, [&](StagedStream& staged, Block tile, std::int64_t /*index*/) {
    const DeviceMatrix sum(staged.stream(), c.shape.of(tile));
    for (std::int64_t k = 0; k < a.shape.columns; k += tiles.columns) {
      const std::int64_t count = std::min(tiles.columns, a.shape.columns - k);
      staged.stream().multiply(1, staged.load(a, {tile.row, k, tile.rows, count}),
                               staged.load(b, {k, tile.column, count, tile.columns}),
                               k == 0 ? 0 : 1, sum);
    }
    staged.save(sum, c, tile);
  });
}

[[noreturn]] void refuse_for_room(const Pipeline& pipeline) {
  throw OutOfMemory(
      "there is no room for chunks of {:.3g} MiB on {} streams; set smaller chunks or fewer "
      "streams",
      static_cast<double>(pipeline.chunk_bytes()) / (1 << 20), pipeline.streams());
}

}  // namespace

bool can_stream(const Command& command) {
  using enum Operation;
  const Operation operation = command.operation;
  if (operation == combine) return command.numbers.size() <= 3 && command.numbers.back() == 0;
  return operation == multiply || operation == transpose || operation == norm1 || operation == dot;
}

Answer stream_through(Pipeline& pipeline, const Command& command, std::span<const Source> operands,
                      const Sink& result) try {
  std::vector<Shape> shapes;
  for (const Source& operand : operands) shapes.push_back(operand.shape);
  Answer answer;
  answer.shape = result_shape(command, shapes);
  if (command.operation == Operation::dot) {
    answer.value = streamed_dot(pipeline, operands[0], operands[1]);
  } else if (command.operation == Operation::norm1) {
    answer.value = streamed_norm1(pipeline, operands[0]);
  } else if (command.operation == Operation::multiply) {
    streamed_product(pipeline, operands[0], operands[1], result);
    answer.products = 1;
  } else if (command.operation == Operation::transpose) {
    streamed_sum(pipeline, std::array{operands[0].transposed()}, std::array{1.0}, result);
  } else {
    streamed_sum(pipeline, operands, command.numbers, result);
  }
  return answer;
} catch (const std::bad_alloc&) {
  refuse_for_room(pipeline);
}

void stream_kernel(Pipeline& pipeline, std::span<const Source> inputs,
                   std::span<const Sink> outputs,
                   const std::function<void(const KernelChunk&)>& kernel) try {
  std::size_t column_bytes = 1;
  std::int64_t columns = 0;
  const auto measure = [&](const Storage& one) {
    column_bytes = std::max(column_bytes, one.shape.rows * size_of(one.shape.precision));
    columns = one.shape.columns;
  };
  std::ranges::for_each(inputs, measure);
  std::ranges::for_each(outputs, measure);
  const auto width = std::max<std::int64_t>(pipeline.chunk_bytes() / column_bytes, 1);
  pipeline.run({{0, 0, 1, columns}, 1, width}, [&](StagedStream& staged, Block tile, auto) {
    const auto block_of = [&](const Storage& one) {
      return Block{0, tile.column, one.shape.rows, tile.columns};
    };
    std::vector<DeviceMatrix> in;
    std::vector<DeviceMatrix> out;
    for (const Source& input : inputs) in.push_back(staged.load(input, block_of(input)));
    for (const Sink& output : outputs)
      out.emplace_back(staged.stream(), output.shape.of(block_of(output)));
    kernel({tile.column, tile.columns, in, out, &staged.stream()});
    for (std::size_t i = 0; i < out.size(); ++i)
      staged.save(out[i], outputs[i], block_of(outputs[i]));
  });
} catch (const std::bad_alloc&) {
  refuse_for_room(pipeline);
}

}  // namespace viaduct
