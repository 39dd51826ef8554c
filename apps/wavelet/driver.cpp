// A wavelet transform on the pool's servers or in the master.
#include "apps/wavelet/driver.hpp"

#include "apps/wavelet/report.hpp"
#include "apps/wavelet/server.hpp"
#include "formats/npy.hpp"
#include "master/case_run.hpp"
#include "master/job_batch.hpp"
#include "master/own_devices.hpp"

namespace viaduct::wavelet {
namespace {

/// Where a piece starts among a tile's arrays, which lie one after another.
std::size_t offset_of(const Haar::Piece& piece, std::span<const Shape> arrays) {
  return bytes_of(arrays.first(piece.array)) + piece.own_row * size_of(arrays[0].precision);
}

HaarPass pass_to_servers(RankPool& pool) {
  return [&](const Haar& haar, std::span<const Source> inputs, std::span<const Sink> outputs) {
    const Tiling tiles = haar.tiles((pool.has_gpus() ? 32 : 4) << 20);
    std::vector<std::byte> bytes;
    const auto send = [&](std::size_t job, int rank) {
      TransformTile order{haar.of(tiles[job]), {}};
      const std::vector<Shape> arrays = order.haar.inputs();
      for (std::size_t i = 0; i < arrays.size(); ++i)
        order.inputs.push_back({arrays[i], inputs[i].by_rows});
      bytes.resize(bytes_of(arrays));
      for (const Haar::Piece& piece : haar.inputs_of(tiles[job]))
        inputs[piece.array].read(piece.block, &bytes[offset_of(piece, arrays)]);
      pool.send(rank, order);
      pool.link().send_array(rank, Tag::a, std::span(bytes));
    };
    const auto receive = [&](std::size_t job, const Arrival& arrival) {
      const std::vector<Shape> arrays = haar.of(tiles[job]).outputs();
      bytes.resize(bytes_of(arrays));
      pool.link().receive_array(arrival.from, Tag::result, std::span(bytes));
      for (const Haar::Piece& piece : haar.outputs_of(tiles[job]))
        outputs[piece.array].write(piece.block, &bytes[offset_of(piece, arrays)]);
    };
    run_on_servers({static_cast<std::size_t>(tiles.count())}, pool, send, receive);
    heed_signal();
  };
}

std::string drive(const WaveletCase& input, CaseRun& run) {
  constexpr std::array names{"result.npy", "details.npy"};
  const Stopwatch watch;
  run.announce(input, work_text(input));
  std::vector<Sink> outputs;
  for (const auto& [length, signals, precision] : input.haar.outputs()) {
    const auto file = run.folder.staged(names.at(outputs.size()));
    outputs.push_back(write_npy(file, {signals, length, precision}, input.is_flat).transposed());
  }
  OwnDevices own(run);
  transform(input.haar, heeding_signals(input.inputs), outputs,
            run.pool.servers().empty() ? pass_through(own.get().all_devices())
                                       : pass_to_servers(run.pool));
  input.require_unchanged();
  const WaveletOutcome outcome{run.close(watch.seconds()),
                               own.used() ? *own.used() : run.pool.devices().front()};
  run.folder.write("summary.json", summary_json(input, outcome));
  return verdict_text(input, outcome);
}

/// A wavelet case that has been read, ready to be described or run.
class LoadedWaveletCase final : public CaseOf<WaveletCase> {
 public:
  using CaseOf::CaseOf;

  [[nodiscard]] RankNeeds rank_needs(const Options& /*options*/) const override {
    return {0, true, widest_precision(input_.inputs)};
  }
  std::string describe() override { return work_text(input_) + "\n"; }
  std::string run(CaseRun& run) const override { return drive(input_, run); }
};

std::unique_ptr<Case> read(const toml::table& document, CaseSource source) {
  return std::make_unique<LoadedWaveletCase>("wavelet",
                                             read_wavelet_document(document, std::move(source)));
}

}  // namespace

CaseKind case_kind() { return {"wavelet", {"result.npy", "details.npy"}, read}; }

}  // namespace viaduct::wavelet
