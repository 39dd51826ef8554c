// A case file of kind "wavelet".
#pragma once

#include <toml++/toml.h>

#include "cases/case.hpp"

namespace viaduct {

WaveletCase read_wavelet_document(const toml::table& document, CaseSource source);

}  // namespace viaduct
