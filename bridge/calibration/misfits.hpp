// What a calibrated model still does not explain, and the likely causes.
#pragma once

#include "bridge/calibration/calibration.hpp"

namespace viaduct::bridge {

/// Of a frequency that is this multiple of the model's.
std::string causes_of_frequency(double ratio);

/// Of each measured mode that the model does not give. `leading` is that which it was made to have.
/// `is_softer` says that this one was clearly lower than the model's.
std::vector<std::string> mode_misfits(const Study& study, const Measurements& measured,
                                      std::span<const ModeMatch> matches, std::size_t leading,
                                      bool is_softer);

/// If the deck is a chain of girders, and one of them has no sensor.
std::optional<std::string> unmeasured_girder(const Structure& deck, const Measurements& measured);

}  // namespace viaduct::bridge
