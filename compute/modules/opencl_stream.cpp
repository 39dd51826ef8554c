// Dense algebra on an OpenCL device, by CLBlast and our own kernels.
#include "compute/modules/opencl_context.hpp"

#include <clblast_c.h>

#include "compute/filter.hpp"
#include "compute/host_stream.hpp"
#include "compute/modules/gpu_groups.hpp"
#include "compute/modules/row_moves.hpp"
#include "opencl_source.hpp"

namespace viaduct {
namespace {

cl::Buffer buffer_of(void* memory) { return cl::Buffer(static_cast<cl_mem>(memory), true); }

CLBlastTranspose turn_of(const View& a) {
  return a.is_by_rows() ? CLBlastTransposeYes : CLBlastTransposeNo;
}

/// A view as the host sees it, for as long as this lives.
class Mapped : public View {
 public:
  Mapped(const View& view, cl::CommandQueue queue)
      : View(view), queue_(std::move(queue)), buffer_(buffer_of(view.memory)) {
    const std::size_t size = size_of(precision);
    const std::size_t reach = (rows - 1) * down + (columns - 1) * across + 1;
    memory = explained([&] {
      return queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, offset * size,
                                     reach * size);
    });
    offset = 0;
  }
  Mapped(const Mapped&) = delete;
  Mapped& operator=(const Mapped&) = delete;
  ~Mapped() { clEnqueueUnmapMemObject(queue_(), buffer_(), memory, 0, nullptr, nullptr); }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
};

/// An OpenCL command queue that does dense algebra by CLBlast and our own kernels.
class OpenClStream final : public Stream {
 public:
  explicit OpenClStream(std::shared_ptr<OpenClContext> context)
      : context_(std::move(context)), queue_(*context_) {}

  Memory allocate(std::size_t bytes) override {
    if (bytes > free_bytes()) throw std::bad_alloc();
    auto buffer = explained(
        [&] { return cl::Buffer(*context_, CL_MEM_READ_WRITE, std::max<std::size_t>(bytes, 1)); });
    context_->held_bytes += bytes;
    return {buffer(),
            [buffer, bytes, context = context_](void* /*freed*/) { context->held_bytes -= bytes; }};
  }

  Memory allocate_pinned(std::size_t bytes) override {
    return explained([&] {
      cl::Buffer buffer(*context_, CL_MEM_ALLOC_HOST_PTR, bytes);
      return Memory(queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes),
                    [buffer, queue = queue_](void* address) {
                      clEnqueueUnmapMemObject(queue(), buffer(), address, 0, nullptr, nullptr);
                    });
    });
  }

  [[nodiscard]] std::size_t free_bytes() const override {
    return context_->memory_bytes - std::min(context_->memory_bytes, context_->held_bytes.load());
  }

  void upload(const void* from, const View& to) override {
    explained([&] {
      queue_.enqueueWriteBuffer(buffer_of(to.memory), CL_FALSE, to.offset * size_of(to.precision),
                                to.bytes(), from);
      queue_.flush();
    });
  }

  void download(const View& from, void* to) override {
    explained([&] {
      queue_.enqueueReadBuffer(buffer_of(from.memory), CL_TRUE,
                               from.offset * size_of(from.precision), from.bytes(), to);
    });
  }

  void wait() override {
    explained([&] { queue_.finish(); });
  }

  void* native_queue() override { return queue_(); }

  void assign(const View& result, const Expression& expression) override {
    launch_expression("assign_kernel", expression, result, result.memory);
  }

  std::vector<double> column_sums(const Expression& expression) override {
    const View& shape = expression.terms.front().matrix;
    return with_number(shape.precision, [&]<class Number>() {
      std::vector<Number> parts(groups_for_runs(shape));
      const Memory resident = allocate(parts.size() * sizeof(Number));
      launch_expression("sum_kernel", expression, shape, resident.get());
      download({resident.get(), {std::ssize(parts), 1, shape.precision}}, parts.data());
      return sums_by_column(parts, shape.columns);
    });
  }

  void swap_rows(const View& a, std::span<const int> pivots) override {
    const RowMoves moves(pivots);
    const auto resident =
        explained([&] { return context_->copied(std::span<const int>(moves.rows)); });
    for (const auto [first, count] : moves.batches) {
      launch("move_kernel", a.precision, a.columns, buffer_of(a.memory),
             Steps{a.offset, 1, a.across}, resident, first, count);
    }
  }

  void take_columns(const View& from, std::span<const int> columns, const View& to) override {
    const auto resident = explained([&] { return context_->copied(columns); });
    launch("take_kernel", to.precision, groups_for_runs(to), buffer_of(from.memory),
           Steps{from.offset, 1, from.across}, resident, to.rows, buffer_of(to.memory),
           Steps{to.offset, 1, to.across});
  }

  void haar(HaarSteps steps, const View& signal, const View& coefficients) override {
    with_number(signal.precision, [&]<class Number>() {
      launch(steps.inverse ? "merge_kernel" : "split_kernel", signal.precision,
             groups_for_haar(signal), signal.entries(), steps.levels, int{steps.has_details},
             static_cast<Number>(HaarSteps::scale), buffer_of(signal.memory),
             buffer_of(coefficients.memory));
    });
  }

  void filter(const View& weights, const View& in, const View& out) override {
    launch("filter_kernel", out.precision, groups_for_threads(out.entries() / 2),
           filter_plan(in, out), buffer_of(weights.memory), buffer_of(in.memory),
           buffer_of(out.memory));
  }

  void largest_moduli(const View& parts, const View& largest) override {
    launch("moduli_kernel", parts.precision, groups_for_threads(largest.rows), largest.rows,
           parts.entries() / 2 / largest.rows, buffer_of(parts.memory), buffer_of(largest.memory),
           largest.offset);
  }

  void multiply(double alpha, const View& a, const View& b, double beta, const View& c) override {
    // Unlike BLAS, CLBlast may read c even to multiply it by zero, and c may hold a NaN.
    if (beta == 0) assign(c, {});
    clblast_multiply(queue_, alpha, a, b, beta, c);
    explained([&] { queue_.flush(); });
  }

  void multiply_with(ProductKernel kernel, const View& a, const View& b, const View& c) override {
    if (kernel == ProductKernel::library) return multiply(1, a, b, 0, c);
    launch(kernel == ProductKernel::naive ? "naive_kernel" : "tiled_kernel", c.precision,
           groups_for_product(kernel, c), c.rows, c.columns, a.columns, buffer_of(a.memory),
           buffer_of(b.memory), buffer_of(c.memory));
  }

  // CLBlast has no factorisations, so they and their solves visit the host.
  void solve(Triangle triangle, const View& a, const View& b) override {
    // Two maps of one buffer may not overlap, and a and b may interleave in one.
    const Memory copy = allocate(a.bytes());
    assign({copy.get(), a}, {LINEAR, {{a}}});
    HostStream().solve(triangle, Mapped({copy.get(), a}, queue_), Mapped(b, queue_));
  }
  std::vector<int> lu(const View& a) override { return HostStream().lu(Mapped(a, queue_)); }
  bool cholesky(const View& a) override { return HostStream().cholesky(Mapped(a, queue_)); }
  std::vector<int> ldl(const View& a, bool upper) override {
    return HostStream().ldl(Mapped(a, queue_), upper);
  }

 private:
  void launch_expression(const char* name, const Expression& expression, const View& shape,
                         void* result) {
    const auto in = expression.memories<void*>();
    with_number(shape.precision, [&]<class Number>() {
      launch(name, shape.precision, groups_for_runs(shape), expression.plan<Number>(shape),
             buffer_of(in[0]), buffer_of(in[1]), buffer_of(in[2]), buffer_of(in[3]),
             buffer_of(result));
    });
  }

  template <class... Arguments>
  void launch(const char* name, Precision precision, std::size_t groups,
              const Arguments&... arguments) {
    const bool doubles = precision == Precision::float64;
    if (doubles && !context_->has_doubles)
      throw std::runtime_error("this OpenCL device has no double precision; use the device cpu");
    explained([&] {
      const cl::Program program =
          context_->program("", opencl_algebra_source, doubles ? "Number=double" : "Number=float");
      cl::KernelFunctor<Arguments...>(program, name)(
          cl::EnqueueArgs(queue_, groups * gpu_group_size, gpu_group_size), arguments...);
    });
  }

  std::shared_ptr<OpenClContext> context_;
  cl::CommandQueue queue_;
};

}  // namespace

void clblast_multiply(cl::CommandQueue& queue, double alpha, const View& a, const View& b,
                      double beta, const View& c) {
  // It fills its tables on first use, with no lock of its own. A call only queues work.
  static std::mutex one_caller;
  const std::scoped_lock lock(one_caller);
  const CLBlastStatusCode status = with_number(c.precision, [&]<class Number>() {
    return for_number<Number>(CLBlastSgemm, CLBlastDgemm)(
        CLBlastLayoutColMajor, turn_of(a), turn_of(b), c.rows, c.columns, a.columns, alpha,
        static_cast<cl_mem>(a.memory), a.offset, a.leading(), static_cast<cl_mem>(b.memory),
        b.offset, b.leading(), beta, static_cast<cl_mem>(c.memory), c.offset, c.across, &queue(),
        nullptr);
  });
  if (status != CLBlastSuccess)
    throw std::runtime_error("CLBlast gave error " + std::to_string(status));
}

std::unique_ptr<Stream> open_opencl_stream(std::shared_ptr<OpenClContext> context) {
  return explained([&] { return std::make_unique<OpenClStream>(std::move(context)); });
}

}  // namespace viaduct
