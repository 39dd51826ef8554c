// The streaming pipeline.
#include "algebra/pipeline.hpp"

#include <atomic>
#include <future>

#include "compute/cores.hpp"
#include "compute/host_copy.hpp"

namespace viaduct {
namespace {

/// Where a chunk of a block lies in the view that holds the block.
View part_for(const View& view, Block block, Block chunk) {
  return view.part({chunk.row - block.row, chunk.column - block.column, chunk.rows, chunk.columns});
}

void fill(std::byte* buffer, const Source& source, Block chunk) {
  constexpr std::size_t beyond_a_cache = 1 << 20;
  const std::size_t bytes = source.shape.of(chunk).bytes();
  const std::byte* run = source.run_of(chunk);
  if (run == nullptr || bytes < beyond_a_cache) return source.read(chunk, buffer);
  copy_past_cache(buffer, run, bytes);
}

}  // namespace

void StagedStream::load(const Source& source, Block block, const View& to) {
  if (const std::byte* run = source.run_of(block); run != nullptr && stream_->is_pinned(run))
    return start_put(*stream_, run, to, source.by_rows);
  const Tiling chunks = source.chunks(block, chunk_bytes_);
  for (std::int64_t i = 0; i < chunks.count(); ++i) {
    std::byte* buffer = next_buffer();
    fill(buffer, source, chunks[i]);
    stream_->wait();  // for the chunk before, whose buffer is the next to be filled
    start_put(*stream_, buffer, part_for(to, block, chunks[i]), source.by_rows);
  }
}

DeviceMatrix StagedStream::load(const Source& source, Block block) {
  DeviceMatrix slab(*stream_, source.shape.of(block));
  load(source, block, slab);
  return slab;
}

void StagedStream::save(const View& from, const Sink& sink, Block block) {
  const Tiling chunks = sink.chunks(block, chunk_bytes_);
  for (std::int64_t i = 0; i < chunks.count(); ++i) {
    std::byte* buffer = next_buffer();
    get(*stream_, part_for(from, block, chunks[i]), buffer, sink.by_rows);
    sink.write(chunks[i], buffer);
  }
}

// Pinning takes time, so the buffers are made only when they are first needed.
std::byte* StagedStream::next_buffer() {
  std::swap(buffers_[0], buffers_[1]);
  if (!buffers_[0]) buffers_[0] = stream_->allocate_pinned(chunk_bytes_);
  return static_cast<std::byte*>(buffers_[0].get());
}

int Pipeline::usual_streams() { return std::clamp(available_cores(), 2, 16); }

Pipeline::Pipeline(std::span<Device* const> devices, std::size_t chunk_bytes, int streams)
    : streams_(streams), chunk_bytes_(chunk_bytes) {
  for (int i = 0; i < streams; ++i) {
    for (Device* device : devices) staged_streams_.emplace_back(*device, chunk_bytes);
  }
}

Pipeline::Pipeline(std::span<Device* const> devices, bool is_gpu, const Streaming& chosen)
    : Pipeline(devices,
               chosen.chunk_mib ? static_cast<std::size_t>(*chosen.chunk_mib * (1 << 20))
                                : usual_chunk_bytes(is_gpu),
               chosen.streams.value_or(usual_streams())) {}

std::size_t Pipeline::staged_bytes() const {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const StagedStream& staged : staged_streams_)
    least = std::min(least, staged.stream().free_bytes());
  return least / 2 / streams_;
}

void Pipeline::run(const Tiling& tiles,
                   const std::function<void(StagedStream&, Block, std::int64_t)>& job) {
  const std::int64_t count = tiles.count();
  std::atomic<std::int64_t> next = 0;
  const auto drive = [&](StagedStream& staged) {
    try {
      for (std::int64_t i = next++; i < count; i = next++) job(staged, tiles[i], i);
      staged.stream().wait();
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (std::int64_t i = 1; i < std::min(count, std::ssize(staged_streams_)); ++i)
    others.push_back(std::async(std::launch::async, drive, std::ref(staged_streams_[i])));
  drive(staged_streams_.front());
  for (std::future<void>& other : others) other.get();
}

}  // namespace viaduct
