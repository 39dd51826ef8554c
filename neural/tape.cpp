// A step: the batch, the way forward, the loss, the way back, and the update.
#include "neural/tape.hpp"

#include <cmath>

#include "neural/tape_writer.hpp"

namespace viaduct {
namespace {

/// So many floats of the gradient are worth a message of their own.
constexpr Place bucket = 1 << 17;

void write_batch(TapeWriter& tape) {
  const TrainingProblem& problem = tape.problem;
  const Arena& arena = tape.arena;
  const auto gather = [&](const Layer& layer, Encoding encoding, std::size_t first_byte, Place to) {
    tape.add({GATHER,
              tape.share.rows,
              size_of(layer.extent),
              {static_cast<long>(first_byte), arena.order, arena.clock, to},
              encoding,
              tape.share.first});
  };
  tape.label("input", "gather");
  gather(problem.layers.front(), problem.inputs, 0, arena.layers.front().value);
  gather(problem.layers.back(), problem.targets, problem.first_target_byte(), arena.targets);
}

void write_loss(TapeWriter& tape) {
  const Arena& arena = tape.arena;
  const Arena::Own& scores = arena.layers[tape.problem.scored_layer()];
  tape.label("loss", "forward");
  tape.add({SCORE,
            tape.share.rows,
            1,
            {scores.value, arena.targets, scores.gradient, arena.marks, arena.clock},
            tape.problem.training_options.loss,
            tape.share.first,
            {1 / static_cast<float>(tape.share.batch)},
            {size_of(tape.problem.layers.back().extent), 1, 1}});
}

// A layer that several others read gets the sum of what they send back.
void write_way_back(TapeWriter& tape) {
  const Arena& arena = tape.arena;
  const Layers& layers = tape.problem.layers;
  std::vector<bool> has_gradient(layers.size());
  Place unsent = arena.model.trained();
  for (int i = tape.problem.scored_layer(); i > 0; --i) {
    if (!arena.layers[i].learns) continue;
    tape.label(layers[i].name, "own gradient");
    write_own_gradients(tape, i);
    if (const Place first = arena.model[i].weights; unsent - first >= bucket) {
      tape.add(Pooling{Pooling::When::start, arena.gradient + first, unsent - first});
      unsent = first;
    }
    tape.label(layers[i].name, "input gradient");
    for (std::size_t which = 0; which < layers[i].inputs.size(); ++which) {
      const int input = layers[i].inputs[which];
      if (!arena.layers[input].learns) continue;
      const Place gradient = arena.layers[input].gradient;
      write_input_gradient(tape, i, which, has_gradient[input] ? arena.spare_gradient : gradient);
      if (has_gradient[input])
        tape.add({ADD,
                  tape.share.rows,
                  size_of(layers[input].extent),
                  {gradient, arena.spare_gradient, gradient}});
      has_gradient[input] = true;
    }
  }
  tape.label("optimizer", "update");
  if (unsent > 0) tape.add(Pooling{Pooling::When::start, arena.gradient, unsent});
  tape.add(Pooling{Pooling::When::finish, arena.gradient, arena.model.trained()});
}

void write_update(TapeWriter& tape) {
  const Arena& arena = tape.arena;
  const TrainingOptions& r = tape.problem.training_options;
  const bool adam = r.optimizer == Optimizer::adam;
  TensorCall call{
      adam ? ADAM : DESCEND,
      static_cast<int>(arena.model.trained() / alignment),
      alignment,
      {arena.clock, arena.penalised, arena.gradient, 0, arena.first_moments, arena.second_moments}};
  std::ranges::copy(std::array{r.l1, r.l2, adam ? 1 - r.beta1 : r.momentum, 1 - r.beta2, r.epsilon},
                    call.number);
  tape.add(call);
}

}  // namespace

Tape write_tape(const TrainingProblem& problem, const Arena& arena, BatchShare share, bool learns) {
  TapeWriter tape(problem, arena, share);
  write_batch(tape);
  const int last = learns ? problem.scored_layer() : static_cast<int>(problem.layers.size()) - 1;
  for (int i = 1; i <= last; ++i) {
    tape.label(problem.layers[i].name, "forward");
    write_forward(tape, i, learns);
  }
  write_loss(tape);
  if (learns) write_way_back(tape);
  const auto log_of = [](double beta) { return static_cast<float>(std::log(beta)); };
  tape.add(
      {.kind = TICK,
       .rows = 1,
       .lanes = 1,
       .at = {arena.clock},
       .mode = share.batch,
       .number = {log_of(problem.training_options.beta1), log_of(problem.training_options.beta2)}});
  if (learns) write_update(tape);
  return tape.take();
}

}  // namespace viaduct
