// Wavelet transforms on servers.
#include "apps/wavelet/server.hpp"

#include <cereal/types/variant.hpp>
#include <optional>

#include "master/job_batch.hpp"
#include "master/own_devices.hpp"
#include "protocol/tags.hpp"

namespace viaduct::wavelet {
namespace {

/// The pieces that a tile reads or writes, as they lie one after another in one message.
struct PackedPieces {
  [[nodiscard]] std::size_t offset(std::size_t index) const {
    std::size_t bytes = 0;
    for (const auto& [array, block] : std::span(pieces).first(index))
      bytes += arrays[array].shape.of(block).bytes();
    return bytes;
  }
  [[nodiscard]] std::size_t bytes() const { return offset(pieces.size()); }

  /// A whole array, of which only blocks within these pieces may be read.
  [[nodiscard]] Source source(std::size_t array, const std::byte* message) const {
    return {arrays[array], [=, this](Block block, std::byte* to) {
              const auto [start, storage, part] = find(array, block);
              source_at(message + start, storage).read(part, to);
            }};
  }
  [[nodiscard]] Sink sink(std::size_t array, std::byte* message) const {
    return {arrays[array], [=, this](Block block, const std::byte* from) {
              const auto [start, storage, part] = find(array, block);
              sink_at(message + start, storage).write(part, from);
            }};
  }

  /// The offset and the storage of the piece that holds a block, and the block's place in it.
  [[nodiscard]] std::tuple<std::size_t, Storage, Block> find(std::size_t array, Block block) const {
    const auto piece = std::ranges::find_if(pieces, [&](const Piece& own) {
      return own.array == array && block.row < own.block.row + own.block.rows;
    });
    return {offset(piece - pieces.begin()),
            {arrays[array].shape.of(piece->block), arrays[array].by_rows},
            {block.row - piece->block.row, block.column - piece->block.column, block.rows,
             block.columns}};
  }

  std::vector<Storage> arrays;
  std::vector<Piece> pieces;  ///< those of each array from its top down
};

/// A request that a server transform one tile. Its input follows, and its output comes back.
struct TransformTile {
  static constexpr Tag tag = Tag::transform_tile;

  [[nodiscard]] PackedPieces input() const {
    return {inputs, std::visit([&](const auto& own) { return own.inputs_of(tile); }, transform)};
  }
  [[nodiscard]] PackedPieces output() const {
    return {outputs, std::visit([&](const auto& own) { return own.outputs_of(tile); }, transform)};
  }
  void serialize(auto& archive) { archive(transform, inputs, outputs, tile); }

  Transform transform;
  std::vector<Storage> inputs, outputs;
  Block tile{};
};

/// Passes tiles through a pipeline of its own, which it makes when the first comes.
class TileTransformer {
 public:
  TileTransformer(Link link, Device& device, bool is_gpu)
      : link_(link), device_(&device), is_gpu_(is_gpu) {}

  Job accept(const Arrival& arrival) {
    if (arrival.tag != TransformTile::tag) return {};
    const int client = arrival.from;
    const auto order = link_.read<TransformTile>(arrival);
    const TransferBuffer<std::byte> given(order.input().bytes());
    link_.receive_array(client, Tag::a, given.span());
    return [=, this]() -> Reply {
      const PackedPieces input = order.input();
      const PackedPieces output = order.output();
      const TransferBuffer<std::byte> made(output.bytes());
      std::vector<Source> sources(input.arrays.size());
      std::vector<Sink> sinks(output.arrays.size());
      for (std::size_t i = 0; i < sources.size(); ++i)
        sources[i] = input.source(i, given.span().data());
      for (std::size_t i = 0; i < sinks.size(); ++i) sinks[i] = output.sink(i, made.span().data());
      if (!pipeline_) pipeline_.emplace(std::array{device_}, Pipeline::usual_chunk_bytes(is_gpu_));
      run_part(order.transform, order.tile, *pipeline_, sources, sinks);
      return [=, this] { link_.send_array(client, Tag::result, made.span()); };
    };
  }

 private:
  Link link_;
  Device* device_;
  bool is_gpu_;
  std::optional<Pipeline> pipeline_;
};

}  // namespace

Pass pass_to_servers(RankPool& pool) {
  return [&](const Transform& transform, std::span<const Source> inputs,
             std::span<const Sink> outputs) {
    const std::size_t tile_bytes = (pool.has_gpus() ? 32 : 4) << 20;
    const Tiling tiles =
        std::visit([&](const auto& own) { return own.tiles(own.area(), tile_bytes); }, transform);
    TransformTile order{
        transform, {inputs.begin(), inputs.end()}, {outputs.begin(), outputs.end()}};
    std::vector<std::byte> message;
    const auto send = [&](std::size_t job, int rank) {
      order.tile = tiles[job];
      const PackedPieces input = order.input();
      message.resize(input.bytes());
      for (std::size_t i = 0; const auto& [array, block] : input.pieces)
        inputs[array].read(block, &message[input.offset(i++)]);
      pool.send(rank, order);
      pool.link().send_array(rank, Tag::a, std::span(message));
    };
    const auto receive = [&](std::size_t job, const Arrival& arrival) {
      order.tile = tiles[job];
      const PackedPieces output = order.output();
      message.resize(output.bytes());
      pool.link().receive_array(arrival.from, Tag::result, std::span(message));
      for (std::size_t i = 0; const auto& [array, block] : output.pieces)
        outputs[array].write(block, &message[output.offset(i++)]);
    };
    run_on_servers({static_cast<std::size_t>(tiles.count())}, pool, send, receive);
    heed_signal();
  };
}

RequestHandler request_handler(const Link& link, Device& device, bool is_gpu) {
  return std::bind_front(&TileTransformer::accept,
                         std::make_shared<TileTransformer>(link, device, is_gpu));
}

}  // namespace viaduct::wavelet
