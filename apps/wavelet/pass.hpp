// Whole transforms, as passes of tiles through devices.
#pragma once

#include <functional>
#include <variant>

#include "apps/wavelet/continuous.hpp"
#include "apps/wavelet/discrete.hpp"
#include "base/time_frequency.hpp"

namespace viaduct::wavelet {

/// Its tiles need nothing of each other, and their size changes no bit of the result.
using Transform = std::variant<Discrete, Continuous>;

/// Does all the tiles of a transform, somewhere.
using Pass = std::function<void(const Transform&, std::span<const Source>, std::span<const Sink>)>;

/// The part is one of its tiles, or its whole area.
void run_part(const Transform& transform, Block part, Pipeline& pipeline,
              std::span<const Source> inputs, std::span<const Sink> outputs);
Pass pass_through(Pipeline& pipeline);

/// Of any number of levels.
void transform_levels(const Discrete& transform, std::span<const Source> inputs,
                      std::span<const Sink> outputs, const Pass& pass);

/// Raises a blank scalogram to the amplitudes of one signal.
void find_amplitudes(const Source& signal, const std::vector<Morlet>& wavelets, const Pass& pass,
                     Scalogram& scalogram);

}  // namespace viaduct::wavelet
