// The master's side of the matrices that servers hold together.
#include "protocol/server_algebra.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/stop.hpp"

namespace viaduct {
namespace {

constexpr std::size_t scattered_bytes = 8 << 20;

}  // namespace

ServerAlgebra::ServerAlgebra(Link link, CreateProcessGrid grid)
    : link_(link), grid_(std::move(grid)) {
  link_.send(grid_.ranks, grid_);
  owed_ = grid_.ranks.size();
  collect();
}

Answer ServerAlgebra::perform(const Command& command) {
  collect();  // of a store whose source failed
  link_.send(grid_.ranks, Perform{command});
  owed_ = grid_.ranks.size();
  return collect();
}

// The next chunk is read while the servers put the last one away.
void ServerAlgebra::store(MatrixId matrix, const Source& source) {
  const Tiling chunks = source.chunks(source.shape.whole(), scattered_bytes);
  const std::size_t size = size_of(source.shape.precision);
  std::vector<std::byte> chunk(source.shape.of(chunks[0]).bytes());
  std::vector<std::byte> part(chunk.size());
  for (std::int64_t i = 0; i < chunks.count(); ++i) {
    source.read(chunks[i], chunk.data());
    collect();
    for (const auto& [rank, partition] : holders_of(chunks[i])) {
      partition.for_each_run(
          chunks[i], source.by_rows, [&](auto in_chunk, auto in_part, auto count) {
            std::memcpy(&part[in_part * size], &chunk[in_chunk * size], count * size);
          });
      link_.send(rank, StoreBlock{matrix, chunks[i], source.by_rows});
      link_.send_array(rank, Tag::a,
                       std::span(part).first(source.shape.of(partition.own(chunks[i])).bytes()));
      ++owed_;
    }
  }
  collect();
}

void ServerAlgebra::fetch(MatrixId matrix, const Sink& sink) {
  const Tiling chunks = sink.chunks(sink.shape.whole(), scattered_bytes);
  const std::size_t size = size_of(sink.shape.precision);
  std::vector<std::byte> chunk(sink.shape.of(chunks[0]).bytes());
  std::vector<std::byte> part(chunk.size());
  for (std::int64_t i = 0; i < chunks.count(); ++i) {
    const std::vector<Holder> holders = holders_of(chunks[i]);
    for (const Holder& holder : holders)
      link_.send(holder.rank, FetchBlock{matrix, chunks[i], sink.by_rows});
    for (const auto& [rank, partition] : holders) {
      link_.receive_array(rank, Tag::result,
                          std::span(part).first(sink.shape.of(partition.own(chunks[i])).bytes()));
      partition.for_each_run(chunks[i], sink.by_rows, [&](auto in_chunk, auto in_part, auto count) {
        std::memcpy(&chunk[in_chunk * size], &part[in_part * size], count * size);
      });
    }
    sink.write(chunks[i], chunk.data());
  }
}

std::vector<ServerAlgebra::Holder> ServerAlgebra::holders_of(Block block) const {
  std::vector<Holder> holders;
  const auto servers = static_cast<int>(grid_.ranks.size());
  for (int number = 0; number < servers; ++number) {
    const Partition partition = Partition::grid(servers, number, grid_.tile);
    if (!Shape().of(partition.own(block)).empty())
      holders.push_back({grid_.ranks[number], partition});
  }
  return holders;
}

Answer ServerAlgebra::collect() {
  constexpr double moment_seconds = 0.05;
  Outcome outcome;
  for (const Backoff backoff; owed_ > 0;) {
    if (stop_requested()) throw Stopped("stopped; a matrix case starts again from its beginning");
    if (const auto arrival = link_.wait(Link::anyone, backoff, moment_seconds)) {
      outcome = link_.read<Performed>(*arrival).outcome;
      --owed_;
    }
  }
  return outcome.get();
}

}  // namespace viaduct
