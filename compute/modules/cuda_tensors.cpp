// Networks on an NVIDIA GPU, by cuBLAS and our own kernels.
#include "compute/modules/cuda_tensors.hpp"

#include "compute/modules/cuda_algebra.hpp"

namespace viaduct {
namespace {

using Action = std::function<void()>;

Memory device_bytes(std::size_t count) {
  void* address = nullptr;
  check(cudaMalloc(&address, count));
  return {address, cudaFree};
}

constexpr float one = 1, zero = 0;
constexpr std::size_t blas_room = 32 << 20;

/// An NVIDIA GPU as a network's device, which replays instructions as CUDA graphs.
class CudaTensors final : public TensorDevice {
 public:
  explicit CudaTensors(int index) {
    check(cudaSetDevice(index));
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    stream_.reset(made, cudaStreamDestroy);
    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas));
    blas_.reset(blas, cublasDestroy);
    blas_room_ = device_bytes(blas_room);
    check(cublasSetStream(blas_.get(), made));
    check(cublasSetWorkspace(blas_.get(), blas_room_.get(), blas_room));
  }

  void reserve(Place arena_floats, std::size_t example_bytes) override {
    room_ = arena_floats;
    arena_ = device_bytes((arena_floats + convolution_room) * sizeof(float));
    examples_ = device_bytes(example_bytes);
    check(cudaMemsetAsync(arena_.get(), 0, arena_floats * sizeof(float), stream_.get()));
  }

  void write(Store store, std::size_t first_byte, std::span<const std::byte> bytes) override {
    const Memory& memory = store == Store::arena ? arena_ : examples_;
    copy(static_cast<std::byte*>(memory.get()) + first_byte, bytes.data(), bytes.size());
  }

  void read(Place first, std::span<float> values) override {
    copy(values.data(), at(first), values.size_bytes());
  }

  // The first run is an ordinary one, in which the libraries load what they need. It is then
  // recorded as a graph, and every later run is one launch.
  Action prepare(std::span<const Instruction> instructions) override {
    std::vector<Action> actions;
    for (const Instruction& instruction : instructions)
      actions.push_back(std::visit([&](const auto& own) { return action_for(own); }, instruction));
    return [this, actions, graph = std::shared_ptr<CUgraphExec_st>()]() mutable {
      if (graph) return check(cudaGraphLaunch(graph.get(), stream_.get()));
      for (const Action& action : actions) action();
      graph = recorded(actions);
    };
  }

 private:
  [[nodiscard]] float* at(Place place) const { return static_cast<float*>(arena_.get()) + place; }

  void copy(void* to, const void* from, std::size_t bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
    check(cudaStreamSynchronize(stream_.get()));
  }

  [[nodiscard]] std::shared_ptr<CUgraphExec_st> recorded(std::span<const Action> actions) const {
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal));
    for (const Action& action : actions) action();
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(stream_.get(), &graph));
    const std::shared_ptr<CUgraph_st> draft(graph, cudaGraphDestroy);
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiate(&ready, graph, 0));
    return {ready, cudaGraphExecDestroy};
  }

  [[nodiscard]] Action action_for(const TensorCall& call) const {
    return [call, this] {
      launch_tensor_call(stream_.get(), call, at(0), static_cast<unsigned char*>(examples_.get()));
      check(cudaGetLastError());
    };
  }

  // A matrix that is stored by rows is its transpose stored by columns.
  [[nodiscard]] Action action_for(const TensorProduct& p) const {
    return [p, this] {
      check(cublasSgemm(blas_.get(), p.turn_b ? CUBLAS_OP_T : CUBLAS_OP_N,
                        p.turn_a ? CUBLAS_OP_T : CUBLAS_OP_N, p.n, p.m, p.k, &one, at(p.b),
                        p.turn_b ? p.k : p.n, at(p.a), p.turn_a ? p.m : p.k, &zero, at(p.c), p.n));
    };
  }

  [[nodiscard]] Action action_for(const Convolution& convolution) const {
    return [convolution, this] {
      launch_convolution(stream_.get(), convolution, at(0), room_);
      check(cudaGetLastError());
    };
  }

  std::shared_ptr<CUstream_st> stream_;
  Memory arena_, examples_, blas_room_;
  Place room_ = 0;
  std::shared_ptr<cublasContext> blas_;
};

std::unique_ptr<TensorDevice> open_tensors(int index) {
  return std::make_unique<CudaTensors>(index);
}

}  // namespace

extern "C" const OpenTensorDevice viaduct_tensors = open_tensors;

}  // namespace viaduct
