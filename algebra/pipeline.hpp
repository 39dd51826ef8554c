// The streaming pipeline: chunks over streams over devices.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "algebra/transfer.hpp"
#include "compute/device.hpp"

namespace viaduct {

/// A user's choice of the size of a chunk, and of the streams on each device.
struct Streaming {
  static constexpr double least_chunk_mib = 0.001, most_chunk_mib = 256;
  static constexpr int most_streams = 64;

  [[nodiscard]] bool is_chosen() const { return chunk_mib || streams; }

  std::optional<double> chunk_mib;
  std::optional<int> streams;
};

/// A stream with two pinned buffers, and a thread that fills one while the other travels.
class StagedStream {
 public:
  StagedStream(Device& device, std::size_t chunk_bytes)
      : stream_(device.stream()), chunk_bytes_(chunk_bytes) {}

  [[nodiscard]] Stream& stream() const { return *stream_; }

  /// A block of any size travels a chunk at a time, unless its own memory is pinned.
  void load(const Source& source, Block block, const View& to);
  [[nodiscard]] DeviceMatrix load(const Source& source, Block block);
  void save(const View& from, const Sink& sink, Block block);

 private:
  std::byte* next_buffer();

  std::unique_ptr<Stream> stream_;
  std::size_t chunk_bytes_;
  std::array<Memory, 2> buffers_;
};

/// The staged streams of several devices, which share out tiles. The devices must outlive it.
class Pipeline {
 public:
  /// Long enough for a GPU's bus to run at full rate, or short enough for a core's cache.
  static std::size_t usual_chunk_bytes(bool is_gpu) { return is_gpu ? 8 << 20 : 1 << 18; }
  /// As many as there are cores to fill their buffers, up to what a bus can carry.
  static int usual_streams();

  /// That many streams on each device.
  Pipeline(std::span<Device* const> devices, std::size_t chunk_bytes,
           int streams = usual_streams());
  /// With the usual value for whatever is not chosen.
  Pipeline(std::span<Device* const> devices, bool is_gpu, const Streaming& chosen);

  [[nodiscard]] int streams() const { return streams_; }
  [[nodiscard]] std::size_t chunk_bytes() const { return chunk_bytes_; }
  /// The device memory that each staged stream may count on.
  [[nodiscard]] std::size_t staged_bytes() const;

  /// Gives each tile, with its number, to the next free stream, and returns when all are done. The
  /// first failure ends it.
  void run(const Tiling& tiles, const std::function<void(StagedStream&, Block, std::int64_t)>& job);

 private:
  std::vector<StagedStream> staged_streams_;
  int streams_;
  std::size_t chunk_bytes_;
};

}  // namespace viaduct
