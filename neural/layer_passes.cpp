// Each type of layer, forward and back.
#include "neural/tape_writer.hpp"

namespace viaduct {
namespace {

/// A layer, one of its inputs, and their places.
struct Pass {
  Pass(TapeWriter& its_tape, int its_number, std::size_t which = 0)
      : tape(its_tape),
        arena(tape.arena),
        layer(tape.problem.layers[its_number]),
        number(its_number),
        own(arena.model[number]),
        from(tape.problem.layers[layer.inputs[which]].extent),
        to(layer.extent),
        x(arena.layers[layer.inputs[which]].value),
        y(arena.layers[number].value),
        dy(arena.layers[number].gradient),
        kept(arena.layers[number].kept) {
    for (const int earlier : std::span(layer.inputs).first(which))
      first_channel += tape.problem.layers[earlier].extent.channels;
  }

  /// Over whole examples, for kernels that treat all entries alike.
  void by_example(TensorCall call) const { tape.add_for({size_of(to), 1, 1}, call); }

  void activate(Place source, Place bias) const {
    tape.add_for(to, {.kind = ACTIVATE, .at = {source, bias, y}, .mode = layer.activation});
  }

  void drop(Place source, Place result) const {
    by_example({.kind = DROP,
                .at = {source, result, arena.clock},
                .mode = number,
                .count = tape.share.first,
                .number = {layer.rate}});
  }

  void convolve(Convolution::Find find, Place input, Place filters, Place output) const {
    tape.add(Convolution{find, input, filters, output, tape.share.rows, from, to, layer.window});
  }

  /// From the input to the result, with the layer's window.
  void ahead(TensorKernel kind, float factor = 1) const {
    tape.add_for(to, {.kind = kind,
                      .at = {x, y, kept},
                      .number = {factor},
                      .from = from,
                      .window = layer.window});
  }
  void back(TensorKernel kind, Place dx, float factor = 1) const {
    tape.add_for(from, {.kind = kind,
                        .at = {dy, dx, kept},
                        .number = {factor},
                        .from = to,
                        .window = layer.window});
  }

  [[nodiscard]] float per_window() const {
    return 1 / static_cast<float>(layer.window.height * layer.window.width);
  }
  /// The values of a channel, on all devices.
  [[nodiscard]] float population() const {
    return static_cast<float>(tape.share.batch * pixels_of(to));
  }
  [[nodiscard]] Place normalised_sums() const {
    return tape.share.is_shared ? arena.sums : arena.gradient + own.bias;
  }

  TapeWriter& tape;
  const Arena& arena;
  const Layer& layer;
  int number;
  const ModelLayout::Own& own;
  Extent from, to;
  Place x, y, dy, kept;
  int first_channel = 0;  ///< of this input, in a concatenation
};

// The moments are those of the whole batch, however many devices share it.
void write_moments(const Pass& p) {
  const int channels = p.to.channels;
  const int count = p.tape.pixels(p.to);
  p.tape.add_sum({.kind = SUM_ROWS, .lanes = channels, .at = {0, p.x}, .count = count}, 1,
                 p.arena.totals);
  p.tape.add(Pooling{Pooling::When::now, p.arena.totals, channels});
  p.tape.add_sum({.kind = SUM_DEVIATIONS,
                  .lanes = channels,
                  .at = {0, p.x, p.arena.totals},
                  .count = count,
                  .number = {p.population()}},
                 2, p.arena.sums);
  p.tape.add(Pooling{Pooling::When::now, p.arena.sums, 2 * channels});
  p.tape.add({.kind = SETTLE_MOMENTS,
              .rows = 1,
              .lanes = channels,
              .at = {p.arena.totals, p.arena.sums, p.kept, p.own.running},
              .number = {p.population(), p.layer.epsilon, p.layer.rate}});
}

void write_normalisation(const Pass& p, bool learns) {
  if (learns) {
    write_moments(p);
  } else {
    p.tape.add({.kind = RECALL_MOMENTS,
                .rows = 1,
                .lanes = p.to.channels,
                .at = {p.own.running, p.kept},
                .number = {p.layer.epsilon}});
  }
  p.tape.add_for(
      p.to, {.kind = NORMALISE, .at = {p.x, p.kept, p.own.bias, p.y}, .mode = p.layer.activation});
}

void write_join(const Pass& p) {
  for (std::size_t i = 0; i < p.layer.inputs.size(); ++i) {
    const Pass part(p.tape, p.number, i);
    if (p.layer.type == LayerType::concatenate) {
      p.tape.add_for(p.to, {.kind = PLACE,
                            .lanes = part.from.channels,
                            .at = {part.x, p.y + part.first_channel},
                            .from = part.from});
    } else if (i > 0) {
      p.by_example({.kind = ADD, .at = {i == 1 ? p.x : p.y, part.x, p.y}});
    }
  }
  if (p.layer.activation != IDENTITY) p.activate(p.y, p.arena.zeros);
}

}  // namespace

void write_forward(TapeWriter& tape, int layer, bool learns) {
  const Pass p(tape, layer);
  switch (p.layer.type) {
    using enum LayerType;
    case dense:
      tape.add(TensorProduct{p.x, p.own.weights, p.y, tape.share.rows, p.to.channels,
                             size_of(p.from), false, true});
      return p.activate(p.y, p.own.bias);
    case conv:
      p.convolve(Convolution::Find::y, p.x, p.own.weights, p.y);
      return p.activate(p.y, p.own.bias);
    case max_pool:
      return p.ahead(POOL_LARGEST);
    case average_pool:
      return p.ahead(POOL_SUM, p.per_window());
    case dropout:
      return learns ? p.drop(p.x, p.y) : p.by_example({.kind = COPY, .at = {p.x, p.y}});
    case batch_norm:
      return write_normalisation(p, learns);
    case activation:
      return p.activate(p.x, p.arena.zeros);
    case softmax:
      return tape.add_for(p.to, {.kind = SOFTMAX, .lanes = 1, .at = {p.x, p.y}, .from = p.from});
    case reshape:
    case flatten:
      return tape.add_for(p.from, {.kind = RESHAPE, .at = {p.x, p.y}, .from = p.to});
    case pad:
      return p.ahead(PLACE);
    case upsample:
      return p.ahead(SPREAD);
    default:
      return write_join(p);
  }
}

void write_own_gradients(TapeWriter& tape, int layer) {
  const Pass p(tape, layer);
  const int channels = p.to.channels;
  const Place weights = p.arena.gradient + p.own.weights;
  const Place bias = p.own.parameters > 0 ? p.arena.gradient + p.own.bias : p.arena.totals;
  const auto sum = [&](TensorCall call, int per_lane) {
    call.lanes = channels;
    call.mode = p.layer.activation;
    call.count = tape.pixels(p.to);
    tape.add_sum(call, per_lane, bias);
  };
  if (p.layer.type == LayerType::batch_norm) {
    sum({.kind = SUM_NORMALISED, .at = {0, p.x, p.kept, p.y, p.dy}}, 2);
  } else if (p.own.parameters > 0 || p.layer.activation != IDENTITY) {
    sum({.kind = ACTIVATE_BACK, .at = {0, p.y, p.dy}}, 1);
  }
  if (p.layer.type == LayerType::conv) p.convolve(Convolution::Find::filters, p.x, weights, p.dy);
  if (p.layer.type == LayerType::dense)
    tape.add(
        TensorProduct{p.dy, p.x, weights, channels, size_of(p.from), tape.share.rows, true, false});
}

void write_input_gradient(TapeWriter& tape, int layer, std::size_t which, Place result) {
  const Pass p(tape, layer, which);
  switch (p.layer.type) {
    using enum LayerType;
    case dense:
      return tape.add(TensorProduct{p.dy, p.own.weights, result, tape.share.rows, size_of(p.from),
                                    p.to.channels});
    case conv:
      return p.convolve(Convolution::Find::x, result, p.own.weights, p.dy);
    case max_pool:
      return p.back(POOL_LARGEST_BACK, result);
    case average_pool:
      return p.back(SPREAD, result, p.per_window());
    case dropout:
      return p.drop(p.dy, result);
    case batch_norm:
      if (tape.share.is_shared) {
        tape.add({COPY, 1, 2 * p.to.channels, {p.arena.gradient + p.own.bias, p.arena.sums}});
        tape.add(Pooling{Pooling::When::now, p.arena.sums, 2 * p.to.channels});
      }
      return tape.add_for(p.to, {.kind = NORMALISE_BACK,
                                 .at = {p.x, p.kept, p.own.bias, p.dy, p.normalised_sums(), result},
                                 .number = {p.population()}});
    case softmax:
      return tape.add_for(
          p.to, {.kind = SOFTMAX_BACK, .lanes = 1, .at = {p.y, p.dy, result}, .from = p.from});
    case reshape:
    case flatten:
      return tape.add_for(p.from, {.kind = RESHAPE, .at = {result, p.dy}, .mode = 1, .from = p.to});
    case pad:
    case concatenate:
      return tape.add_for(p.from,
                          {.kind = PLACE,
                           .at = {p.dy + p.first_channel, result},
                           .from = p.to,
                           .window = {.top = -p.layer.window.top, .left = -p.layer.window.left}});
    case upsample:
      return p.back(POOL_SUM, result);
    default:
      return p.by_example({.kind = COPY, .at = {p.dy, result}});
  }
}

}  // namespace viaduct
