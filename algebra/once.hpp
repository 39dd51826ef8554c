// One command on matrices that come from outside the devices, and whose result goes back.
#pragma once

#include <functional>
#include <span>

#include "algebra/command.hpp"
#include "algebra/pipeline.hpp"

namespace viaduct {

/// The answer of `perform_once`, and whether the operands were streamed through the devices.
struct OnceAnswer : Answer {
  bool streamed = false;
};

/// The operands stay on the devices if they fit, unless `stream` is set. Otherwise, where the
/// command allows that, they pass through the pipeline. Servers may hold their GPUs exclusively, so
/// their client gives no pipeline, and they get the operands in pieces. Uses only negative ids.
OnceAnswer perform_once(Algebra& algebra, const std::function<Pipeline&()>& pipeline, bool stream,
                        const Command& command, std::span<const Source> operands,
                        const Sink& result);

}  // namespace viaduct
