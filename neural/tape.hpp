// One step of a network, written down once as instructions for any device.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "neural/arena.hpp"

namespace viaduct {

/// Numbers of the arena that become their sums over all devices.
struct Pooling {
  enum class When {
    now,     ///< a batch's moments, which the next instruction needs
    start,   ///< some of the gradient, which travels while the way back goes on
    finish,  ///< all of it
  };

  When when = When::now;
  Place first = 0, count = 0;
};

/// A section of a tape: instructions, or a sum over devices. Its labels are for the table of times.
struct Passage {
  std::string_view layer, operation;
  std::variant<std::vector<Instruction>, Pooling> work;
};
using Tape = std::vector<Passage>;

/// One device's rows of a batch. It may have none.
struct BatchShare {
  int batch = 0, first = 0, rows = 0;
  bool is_shared = false;
};

/// Takes the batch at the clock's position, marks the results, and moves the clock on. One that
/// learns also goes back and updates the model. The training problem must outlive it.
Tape write_tape(const TrainingProblem& problem, const Arena& arena, BatchShare share, bool learns);

}  // namespace viaduct
