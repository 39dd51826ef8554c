// Whole transforms, as passes of tiles through devices.
#include "apps/wavelet/pass.hpp"

#include <mutex>

namespace viaduct::wavelet {

void run_part(const Transform& transform, Block part, Pipeline& pipeline,
              std::span<const Source> inputs, std::span<const Sink> outputs) {
  const auto run = [&](const auto& own) {
    pipeline.run(own.tiles(part, pipeline.chunk_bytes()),
                 [&](StagedStream& staged, Block tile, std::int64_t /*index*/) {
                   own.run(staged, tile, inputs, outputs);
                 });
  };
  std::visit(run, transform);
}

Pass pass_through(Pipeline& pipeline) {
  return [&](const Transform& transform, std::span<const Source> inputs,
             std::span<const Sink> outputs) {
    const Block area = std::visit([](const auto& own) { return own.area(); }, transform);
    run_part(transform, area, pipeline, inputs, outputs);
  };
}

// What the fine levels leave is a 256th of the signal at most, and waits in the host's memory.
void transform_levels(const Discrete& transform, std::span<const Source> inputs,
                      std::span<const Sink> outputs, const Pass& pass) {
  if (transform.levels <= transform.pass_levels()) return pass(transform, inputs, outputs);
  Discrete fine = transform;
  Discrete coarse = transform;
  fine.levels = transform.pass_levels();
  coarse.levels -= fine.levels;
  coarse.signals.rows = fine.length(fine.levels);
  fine.coarser_rows = coarse.first_detail(0);
  std::vector<std::byte> sums(coarse.signals.bytes());
  const Source from_sums = source_at(sums.data(), {coarse.signals});
  const Sink to_sums = sink_at(sums.data(), {coarse.signals});
  if (transform.inverse) {
    transform_levels(coarse, inputs, std::array{to_sums}, pass);
    pass(fine, std::array{from_sums, inputs.back()}, outputs);
  } else {
    pass(fine, inputs, std::array{to_sums, outputs.back()});
    transform_levels(coarse, std::array{from_sums}, outputs, pass);
  }
}

// A GPU has a thread for each run, so runs stay short, and the host gathers them into columns.
void find_amplitudes(const Source& signal, const std::vector<Morlet>& wavelets, const Pass& pass,
                     Scalogram& scalogram) {
  const std::int64_t run = std::min<std::int64_t>(scalogram.column_samples, 1024);
  const Shape runs{(signal.shape.rows - 1) / run + 1, std::ssize(wavelets), signal.shape.precision};
  std::mutex mutex;
  const auto gather = [&](Block block, const std::byte* from) {
    const std::scoped_lock lock(mutex);
    with_number(runs.precision, [&]<class Number>() {
      const auto* amplitude = reinterpret_cast<const Number*>(from);
      for (std::int64_t row = block.column; row < block.column + block.columns; ++row) {
        for (std::int64_t i = block.row; i < block.row + block.rows; ++i)
          scalogram.raise(row, i * run, *amplitude++);
      }
    });
  };
  pass(Continuous{signal.shape, wavelets, false, run}, std::array{signal},
       std::array{Sink{{runs}, gather}});
}

}  // namespace viaduct::wavelet
