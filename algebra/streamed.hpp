// Algebra on matrices that only pass through the devices, and so may be of any size.
#pragma once

#include <span>

#include "algebra/command.hpp"
#include "algebra/pipeline.hpp"

namespace viaduct {

/// A product, a sum with no multiple of I, a transpose, a 1-norm or a dot product.
bool can_stream(const Command& command);

/// The sources stand for the command's operands. The sink is for its result, if it has one.
Answer stream_through(Pipeline& pipeline, const Command& command, std::span<const Source> operands,
                      const Sink& result);

}  // namespace viaduct
