// Networks on an OpenCL device, by CLBlast and our own kernels.
#include "compute/modules/gpu_groups.hpp"
#include "compute/modules/opencl_context.hpp"
#include "opencl_source.hpp"

namespace viaduct {
namespace {

/// An OpenCL device for a network. It has no convolutions, and takes products in their place.
class OpenClTensors final : public TensorDevice {
 public:
  explicit OpenClTensors(std::shared_ptr<OpenClContext> context)
      : context_(std::move(context)), queue_(*context_) {}

  [[nodiscard]] bool convolves() const override { return false; }

  void reserve(Place arena_floats, std::size_t example_bytes) override {
    explained([&] {
      arena_ = cl::Buffer(*context_, CL_MEM_READ_WRITE, arena_floats * sizeof(float));
      examples_ = cl::Buffer(*context_, CL_MEM_READ_ONLY, example_bytes);
      queue_.enqueueFillBuffer(arena_, 0.0F, 0, arena_floats * sizeof(float));
      queue_.finish();
    });
  }

  void write(Store store, std::size_t first_byte, std::span<const std::byte> bytes) override {
    explained([&] {
      queue_.enqueueWriteBuffer(store == Store::arena ? arena_ : examples_, CL_TRUE, first_byte,
                                bytes.size(), bytes.data());
    });
  }

  void read(Place first, std::span<float> values) override {
    explained([&] {
      queue_.enqueueReadBuffer(arena_, CL_TRUE, first * sizeof(float), values.size_bytes(),
                               values.data());
    });
  }

  std::function<void()> prepare(std::span<const Instruction> instructions) override {
    std::vector<std::function<void()>> actions;
    explained([&] {
      for (const Instruction& instruction : instructions) {
        if (const auto* product = std::get_if<TensorProduct>(&instruction)) {
          add(*product, actions);
        } else {
          add(std::get<TensorCall>(instruction), actions);
        }
      }
    });
    return [actions] {
      explained([&] {
        for (const auto& action : actions) action();
      });
    };
  }

 private:
  void add(const TensorCall& call, std::vector<std::function<void()>>& actions) {
    const bool sums = SUMS_OF(call.kind) > 0;
    cl::Kernel kernel(context_->program("", opencl_tensor_source, "TENSORS"), sums ? "sum" : "run");
    kernel.setArg(0, call);
    kernel.setArg(1, arena_);
    sums ? kernel.setArg(2, slices_for(call)) : kernel.setArg(2, examples_);
    actions.emplace_back([kernel, threads = groups_for_call(call) * gpu_group_size, this] {
      queue_.enqueueNDRangeKernel(kernel, cl::NullRange, threads, gpu_group_size);
    });
  }

  // A matrix that is stored by rows is its transpose stored by columns.
  void add(const TensorProduct& p, std::vector<std::function<void()>>& actions) {
    const auto transpose = [&](Place place, int rows, int columns, bool turned) {
      View view(arena_(), {turned ? rows : columns, turned ? columns : rows, Precision::float32});
      view.offset = place;
      return turned ? view.transposed() : view;
    };
    // Unlike BLAS, CLBlast may read c even to multiply it by zero, and c may hold a NaN.
    add(TensorCall{.kind = SUM_ROWS, .rows = p.m, .lanes = p.n, .at = {p.c}}, actions);
    actions.emplace_back(
        [this, a = transpose(p.a, p.m, p.k, p.turn_a), b = transpose(p.b, p.k, p.n, p.turn_b),
         c = transpose(p.c, p.m, p.n, false)] { clblast_multiply(queue_, 1, b, a, 0, c); });
  }

  std::shared_ptr<OpenClContext> context_;
  cl::CommandQueue queue_;
  cl::Buffer arena_, examples_;
};

}  // namespace

std::unique_ptr<TensorDevice> open_opencl_tensors(std::shared_ptr<OpenClContext> context) {
  return explained([&] { return std::make_unique<OpenClTensors>(std::move(context)); });
}

}  // namespace viaduct
