// The streaming pipeline: chunks over streams over devices.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "algebra/transfer.hpp"
#include "compute/device.hpp"

namespace viaduct {

/// A stream with a pinned buffer. A thread drives it, so while one conveyor reads its source,
/// another's chunk travels and a third's is computed.
class Conveyor {
 public:
  Conveyor(Device& device, std::size_t chunk_bytes)
      : stream_(device.stream()), chunk_bytes_(chunk_bytes) {}

  [[nodiscard]] Stream& stream() const { return *stream_; }

  /// A block of any size travels a chunk at a time.
  void load(const Source& source, Block block, const View& to);
  [[nodiscard]] Slab load(const Source& source, Block block);
  void save(const View& from, const Sink& sink, Block block);

 private:
  std::byte* pinned();

  std::unique_ptr<Stream> stream_;
  std::size_t chunk_bytes_;
  Memory pinned_;
};

/// The devices must outlive it.
class Pipeline {
 public:
  static constexpr std::size_t usual_chunk_bytes = 4 << 20;
  /// As many as there are cores to fill their buffers, up to what a bus can carry.
  static int usual_streams();

  /// That many streams on each device.
  explicit Pipeline(std::span<Device* const> devices, int streams = usual_streams(),
                    std::size_t chunk_bytes = usual_chunk_bytes);

  [[nodiscard]] std::size_t chunk_bytes() const { return chunk_bytes_; }
  /// The device memory that each conveyor may count on.
  [[nodiscard]] std::size_t conveyor_bytes() const;

  /// Gives each tile, with its number, to the next conveyor that is free, and returns when all are
  /// done. The first failure ends it.
  void run(const Tiling& tiles, const std::function<void(Conveyor&, Block, std::int64_t)>& job);

 private:
  std::vector<Conveyor> conveyors_;
  int streams_;
  std::size_t chunk_bytes_;
};

}  // namespace viaduct
