// Algebra on matrices that only pass through the devices, and so may be of any size.
#pragma once

#include <functional>
#include <span>

#include "algebra/command.hpp"
#include "algebra/pipeline.hpp"

namespace viaduct {

/// A product, a sum with no multiple of I, a transpose, a 1-norm or a dot product.
bool can_stream(const Command& command);

/// The sources stand for the command's operands. The sink is for its result, if it has one.
Answer stream_through(Pipeline& pipeline, const Command& command, std::span<const Source> operands,
                      const Sink& result);

/// Some columns of each input and output of a user's kernel, packed in a device's memory.
struct KernelChunk {
  std::int64_t first, count;  ///< of the columns
  std::span<const DeviceMatrix> inputs, outputs;
  Stream* stream;
};

/// Passes the inputs through a kernel that fills the outputs, a chunk of whole columns at a time.
/// All have as many columns, and lie by columns. Each stream's own thread calls the kernel.
void stream_kernel(Pipeline& pipeline, std::span<const Source> inputs,
                   std::span<const Sink> outputs,
                   const std::function<void(const KernelChunk&)>& kernel);

}  // namespace viaduct
