// A case file of kind "wavelet".
#pragma once

#include <toml++/toml.h>
#include <optional>
#include <vector>

#include "apps/wavelet/haar.hpp"
#include "formats/casefile/case_source.hpp"

namespace viaduct::wavelet {

/// A transform, and the files of its signals.
struct WaveletCase : CaseSource {
  Haar haar;
  std::vector<Source> inputs;
  std::optional<std::string> column;
  bool is_flat = false;  ///< the results have one dimension
};

WaveletCase read_wavelet_document(const toml::table& document, CaseSource source);

}  // namespace viaduct::wavelet
