// One command on matrices that come from outside the devices, and whose result goes back.
#pragma once

#include <functional>
#include <span>

#include "algebra/command.hpp"
#include "algebra/pipeline.hpp"

namespace viaduct {

struct OnceAnswer : Answer {
  bool streamed = false;
};

/// The operands stay on the devices if they fit, unless `stream` is set, and otherwise pass through
/// the pipeline, where the command allows that. Uses only negative ids.
OnceAnswer perform_once(Algebra& algebra, const std::function<Pipeline&()>& pipeline, bool stream,
                        const Command& command, std::span<const Source> operands,
                        const Sink& result);

}  // namespace viaduct
