// A server's wavelet transforms, and its searches of chromosomes.
#include "gpuserver/signal_work.hpp"

#include "protocol/signal_messages.hpp"

namespace viaduct {

Job SignalWork::accept(const Arrival& arrival) {
  if (arrival.tag == TransformTile::tag) return accept_tile(arrival);
  if (arrival.tag != SearchChromosome::tag) return {};
  return [this, client = arrival.from, order = link_.read<SearchChromosome>(arrival)]() -> Reply {
    return [this, client, reply = ChromosomeSearched{find_regions(order.search)}] {
      link_.send(client, reply);
    };
  };
}

Job SignalWork::accept_tile(const Arrival& arrival) {
  const int client = arrival.from;
  const auto order = link_.read<TransformTile>(arrival);
  const Cargo<std::byte> given(bytes_of(order.haar.inputs()));
  link_.receive_array(client, Tag::a, given.span());
  return [=, this]() -> Reply {
    const Cargo<std::byte> made(bytes_of(order.haar.outputs()));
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

}  // namespace viaduct
