// Networks on an NVIDIA GPU, by cuBLAS, cuDNN and our own kernels. Loaded at run time.
#include <cublas_v2.h>
#include <cudnn.h>

#include "compute/modules/cuda_algebra.hpp"
#include "compute/modules/cuda_tensors.hpp"

namespace viaduct {
namespace {

using viaduct::check;
using Action = std::function<void()>;

void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuDNN: ") + cudnnGetErrorString(status));
}

/// What a library makes with one call and destroys with another.
template <class Object, class Status>
std::shared_ptr<Object> owned(Status (*create)(Object**), Status (*destroy)(Object*)) {
  Object* made = nullptr;
  check(create(&made));
  return {made, destroy};
}

Memory device_bytes(std::size_t count) {
  void* address = nullptr;
  check(cudaMalloc(&address, count));
  return {address, cudaFree};
}

constexpr float one = 1, zero = 0;
constexpr std::size_t blas_room = 32 << 20, convolution_room = 1 << 30;

/// The library's first choice among those that give the same bits each time, in full precision, and
/// the room that it needs.
template <class Choice, class... Operands>
auto first_choice(auto rank, auto measure, Operands... operands) {
  std::array<Choice, 16> choices{};
  int count = 0;
  check(rank(operands..., choices.size(), &count, choices.data()));
  for (const Choice& choice : std::span(choices).first(count)) {
    std::size_t bytes = 0;
    if (choice.status == CUDNN_STATUS_SUCCESS && choice.determinism == CUDNN_DETERMINISTIC &&
        measure(operands..., choice.algo, &bytes) == CUDNN_STATUS_SUCCESS &&
        bytes <= convolution_room)
      return std::pair(choice.algo, bytes);
  }
  throw std::runtime_error("cuDNN has no way to do one of the convolutions");
}

class CudnnDevice final : public TensorDevice {
 public:
  explicit CudnnDevice(int index) {
    check(cudaSetDevice(index));
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    stream_.reset(made, cudaStreamDestroy);
    blas_ = owned(cublasCreate, cublasDestroy);
    blas_room_ = device_bytes(blas_room);
    check(cublasSetStream(blas_.get(), made));
    check(cublasSetWorkspace(blas_.get(), blas_room_.get(), blas_room));
  }

  void reserve(Place arena_floats, std::size_t example_bytes) override {
    arena_ = device_bytes(arena_floats * sizeof(float));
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

  Action action_for(const Convolution& c) {
    const auto image = [&](const Extent& extent) {
      auto made = owned(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
      check(cudnnSetTensor4dDescriptor(made.get(), CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, c.examples,
                                       extent.channels, extent.height, extent.width));
      return made;
    };
    const auto x = image(c.from);
    const auto y = image(c.to);
    const auto filters = owned(cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor);
    check(cudnnSetFilter4dDescriptor(filters.get(), CUDNN_DATA_FLOAT, CUDNN_TENSOR_NHWC,
                                     c.to.channels, c.from.channels, c.window.height,
                                     c.window.width));
    const auto way = owned(cudnnCreateConvolutionDescriptor, cudnnDestroyConvolutionDescriptor);
    check(cudnnSetConvolution2dDescriptor(way.get(), c.window.top, c.window.left, c.window.down,
                                          c.window.across, 1, 1, CUDNN_CROSS_CORRELATION,
                                          CUDNN_DATA_FLOAT));
    check(cudnnSetConvolutionMathType(way.get(), CUDNN_FMA_MATH));

    // The library's three routines take their operands in the same pattern.
    const auto action = [&]<class Choice>(auto rank, auto measure, auto run, const auto& first,
                                          Place first_at, const auto& second, Place second_at,
                                          const auto& result, Place result_at) -> Action {
      const auto choice = first_choice<Choice>(rank, measure, dnn(), first.get(), second.get(),
                                               way.get(), result.get());
      return [=, this, algorithm = choice.first, bytes = choice.second,
              room = room_for(choice.second)] {
        check(run(dnn(), &one, first.get(), at(first_at), second.get(), at(second_at), way.get(),
                  algorithm, room.get(), bytes, &zero, result.get(), at(result_at)));
      };
    };
    if (c.find == Convolution::Find::y) {
      return action.operator()<cudnnConvolutionFwdAlgoPerf_t>(
          cudnnGetConvolutionForwardAlgorithm_v7, cudnnGetConvolutionForwardWorkspaceSize,
          cudnnConvolutionForward, x, c.x, filters, c.filters, y, c.y);
    }
    if (c.find == Convolution::Find::x) {
      return action.operator()<cudnnConvolutionBwdDataAlgoPerf_t>(
          cudnnGetConvolutionBackwardDataAlgorithm_v7, cudnnGetConvolutionBackwardDataWorkspaceSize,
          cudnnConvolutionBackwardData, filters, c.filters, y, c.y, x, c.x);
    }
    return action.operator()<cudnnConvolutionBwdFilterAlgoPerf_t>(
        cudnnGetConvolutionBackwardFilterAlgorithm_v7,
        cudnnGetConvolutionBackwardFilterWorkspaceSize, cudnnConvolutionBackwardFilter, x, c.x, y,
        c.y, filters, c.filters);
  }

  // It is slow to start, and a network of dense layers does without.
  cudnnHandle_t dnn() {
    if (!dnn_) {
      dnn_ = owned(cudnnCreate, cudnnDestroy);
      check(cudnnSetStream(dnn_.get(), stream_.get()));
    }
    return dnn_.get();
  }

  /// Convolutions run in turn, so they share the largest room so far.
  Memory room_for(std::size_t bytes) {
    if (bytes > room_bytes_) room_ = device_bytes(room_bytes_ = bytes);
    return room_;
  }

  std::shared_ptr<CUstream_st> stream_;
  Memory arena_, examples_, blas_room_, room_;
  std::size_t room_bytes_ = 0;
  std::shared_ptr<cublasContext> blas_;
  std::shared_ptr<cudnnContext> dnn_;
};

std::unique_ptr<TensorDevice> open_cudnn(int index) { return std::make_unique<CudnnDevice>(index); }

}  // namespace

extern "C" const OpenTensorDevice viaduct_tensors = open_cudnn;

}  // namespace viaduct
