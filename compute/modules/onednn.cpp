// Networks on the host's cores: oneDNN for products and convolutions. Loaded at run time.
#include <cblas.h>
#include <omp.h>
#include <oneapi/dnnl/dnnl.hpp>

#include <cstring>

#include "compute/host_stream.hpp"
#include "compute/modules/host_tensors.hpp"

namespace viaduct {
namespace {

using Action = std::function<void()>;
using Arguments = std::unordered_map<int, dnnl::memory>;
using Order = dnnl::memory::format_tag;

dnnl::memory::desc floats(const dnnl::memory::dims& sides, Order order) {
  return {sides, dnnl::memory::data_type::f32, order};
}

/// The host's cores as a network's device, with oneDNN for products and convolutions.
class OneDnnDevice final : public TensorDevice {
 public:
  void reserve(Place arena_floats, std::size_t example_bytes) override {
    // The process has been given as many threads as its BLAS has. Those of a tiny network would
    // only wait for each other, and for long if a core is busy.
    constexpr Place worth_threads = 1 << 17;
    omp_set_num_threads(arena_floats < worth_threads ? 1 : openblas_get_num_threads());
    arena_ = HostStream().allocate(arena_floats * sizeof(float));
    std::memset(arena_.get(), 0, arena_floats * sizeof(float));
    examples_ = HostStream().allocate(example_bytes);
  }

  void write(Store store, std::size_t first_byte, std::span<const std::byte> bytes) override {
    const Memory& memory = store == Store::arena ? arena_ : examples_;
    std::ranges::copy(bytes, static_cast<std::byte*>(memory.get()) + first_byte);
  }

  void read(Place first, std::span<float> values) override {
    std::copy_n(at(first), values.size(), values.begin());
  }

  Action prepare(std::span<const Instruction> instructions) override {
    std::vector<Action> actions;
    for (const Instruction& instruction : instructions)
      std::visit([&](const auto& own) { add(own, actions); }, instruction);
    return [actions] {
      for (const Action& action : actions) action();
    };
  }

 private:
  [[nodiscard]] float* at(Place place) const { return static_cast<float*>(arena_.get()) + place; }

  [[nodiscard]] Action action_for(const dnnl::primitive& work, const Arguments& arguments) const {
    return [=, this] { work.execute(stream_, arguments); };
  }

  void add(const TensorCall& call, std::vector<Action>& actions) const {
    actions.emplace_back([call, this] {
      run_on_cores(call, at(0), static_cast<const unsigned char*>(examples_.get()));
    });
  }

  // sgemm is the faster, but for a turned b: with few rows, its copying of that costs as much as
  // the product.
  void add(const TensorProduct& p, std::vector<Action>& actions) const {
    if (p.turn_b && !p.turn_a) {
      const dnnl::memory a(floats({p.m, p.k}, Order::ab), engine_, at(p.a));
      const dnnl::memory b(floats({p.k, p.n}, Order::ba), engine_, at(p.b));
      const dnnl::memory c(floats({p.m, p.n}, Order::ab), engine_, at(p.c));
      const dnnl::matmul product({{a.get_desc(), b.get_desc(), c.get_desc()}, engine_});
      return actions.push_back(
          action_for(product, {{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}}));
    }
    actions.emplace_back([p, this] {
      dnnl::error::wrap_c_api(
          dnnl_sgemm(p.turn_a ? 'T' : 'N', p.turn_b ? 'T' : 'N', p.m, p.n, p.k, 1, at(p.a),
                     p.turn_a ? p.m : p.k, at(p.b), p.turn_b ? p.k : p.n, 0, at(p.c), p.n),
          "oneDNN could not multiply");
    });
  }

  // Images stay as they are. Filters are small, and are copied to and from the order that the
  // processor's kernel likes best.
  void add(const Convolution& c, std::vector<Action>& actions) const {
    const auto image = [&](const Extent& extent) {
      return floats({c.examples, extent.channels, extent.height, extent.width}, Order::nhwc);
    };
    const dnnl::memory::dims sides{c.to.channels, c.from.channels, c.window.height, c.window.width};
    const dnnl::memory::dims strides{c.window.down, c.window.across};
    const dnnl::memory::dims margins{c.window.top, c.window.left};
    const auto described = [&]<class Description>(auto... kind) {
      return Description(kind..., dnnl::algorithm::convolution_direct, image(c.from),
                         floats(sides, Order::any), image(c.to), strides, margins, margins);
    };
    const dnnl::memory x(image(c.from), engine_, at(c.x));
    const dnnl::memory y(image(c.to), engine_, at(c.y));
    const dnnl::memory filters(floats(sides, Order::ohwi), engine_, at(c.filters));
    const auto queue = [&](const dnnl::primitive& work, const Arguments& arguments) {
      actions.push_back(action_for(work, arguments));
    };
    const auto reorder = [&](const dnnl::memory& from, const dnnl::memory& to) {
      queue(dnnl::reorder(from, to), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
    };

    using Forward = dnnl::convolution_forward;
    const Forward::primitive_desc forward(
        described.operator()<Forward::desc>(dnnl::prop_kind::forward_training), engine_);
    if (c.find == Convolution::Find::y) {
      const dnnl::memory liked(forward.weights_desc(), engine_);
      reorder(filters, liked);
      queue(Forward(forward), {{DNNL_ARG_SRC, x}, {DNNL_ARG_WEIGHTS, liked}, {DNNL_ARG_DST, y}});
    } else if (c.find == Convolution::Find::x) {
      using Back = dnnl::convolution_backward_data;
      const Back::primitive_desc back(described.operator()<Back::desc>(), engine_, forward);
      const dnnl::memory liked(back.weights_desc(), engine_);
      reorder(filters, liked);
      queue(Back(back),
            {{DNNL_ARG_DIFF_SRC, x}, {DNNL_ARG_WEIGHTS, liked}, {DNNL_ARG_DIFF_DST, y}});
    } else {
      using Back = dnnl::convolution_backward_weights;
      const Back::primitive_desc back(described.operator()<Back::desc>(), engine_, forward);
      const dnnl::memory liked(back.diff_weights_desc(), engine_);
      queue(Back(back),
            {{DNNL_ARG_SRC, x}, {DNNL_ARG_DIFF_WEIGHTS, liked}, {DNNL_ARG_DIFF_DST, y}});
      reorder(liked, filters);
    }
  }

  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  Memory arena_, examples_;
};

std::unique_ptr<TensorDevice> open_onednn(int /*index*/) {
  return std::make_unique<OneDnnDevice>();
}

}  // namespace

extern "C" const OpenTensorDevice viaduct_tensors = open_onednn;

}  // namespace viaduct
