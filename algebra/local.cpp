// The algebra of this process's own devices.
#include "algebra/local.hpp"

#include "compute/discovery.hpp"

namespace viaduct {

LocalAlgebra::LocalAlgebra(std::string_view kind, Precision needed)
    : found_(find_devices(kind, needed)),
      first_(open_device(found_.front())),
      grid_(*first_),
      engine_(grid_),
      own_(std::array{first_.get()}, device().is_gpu, streaming_) {}

void LocalAlgebra::set_streaming(const Streaming& chosen) {
  streaming_ = chosen;
  own_ = Pipeline(std::array{first_.get()}, device().is_gpu, streaming_);
  shared_.reset();
  others_.clear();
}

Pipeline& LocalAlgebra::all_devices() {
  if (found_.size() == 1) return own_;
  if (!shared_) {
    std::vector devices{first_.get()};
    for (const DeviceInfo& other : std::span(found_).subspan(1))
      devices.push_back(others_.emplace_back(open_device(other)).get());
    shared_ = std::make_unique<Pipeline>(devices, device().is_gpu, streaming_);
  }
  return *shared_;
}

void LocalAlgebra::store(MatrixId matrix, const Source& source) {
  own_.run(source.chunks(source.shape.whole(), own_.chunk_bytes()),
           [&](StagedStream& staged, Block chunk, std::int64_t /*index*/) {
             staged.load(source, chunk, engine_.at(matrix).own(chunk));
           });
}

void LocalAlgebra::fetch(MatrixId matrix, const Sink& sink) {
  own_.run(sink.chunks(sink.shape.whole(), own_.chunk_bytes()),
           [&](StagedStream& staged, Block chunk, std::int64_t /*index*/) {
             staged.save(engine_.at(matrix).own(chunk), sink, chunk);
           });
}

}  // namespace viaduct
