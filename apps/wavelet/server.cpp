// A server's wavelet transforms.
#include "apps/wavelet/server.hpp"

#include <optional>

namespace viaduct::wavelet {
namespace {

/// Passes tiles through a pipeline of its own, which it makes when the first comes.
class TileTransformer {
 public:
  TileTransformer(Link link, Device& device, bool is_gpu)
      : link_(link), device_(&device), is_gpu_(is_gpu) {}

  Job accept(const Arrival& arrival) {
    if (arrival.tag != TransformTile::tag) return {};
    const int client = arrival.from;
    const auto order = link_.read<TransformTile>(arrival);
    const TransferBuffer<std::byte> given(bytes_of(order.haar.inputs()));
    link_.receive_array(client, Tag::a, given.span());
    return [=, this]() -> Reply {
      const TransferBuffer<std::byte> made(bytes_of(order.haar.outputs()));
      std::vector<Source> inputs;
      std::vector<Sink> outputs;
      for (const std::byte* at = given.span().data(); const Storage& array : order.inputs)
        at += inputs.emplace_back(source_at(at, array)).shape.bytes();
      for (std::byte* at = made.span().data(); const Shape& shape : order.haar.outputs())
        at += outputs.emplace_back(sink_at(at, {shape})).shape.bytes();
      if (!pipeline_) pipeline_.emplace(std::array{device_}, Pipeline::usual_chunk_bytes(is_gpu_));
      pass_through (*pipeline_)(order.haar, inputs, outputs);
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

RequestHandler request_handler(const Link& link, Device& device, bool is_gpu) {
  return std::bind_front(&TileTransformer::accept,
                         std::make_shared<TileTransformer>(link, device, is_gpu));
}

}  // namespace viaduct::wavelet
