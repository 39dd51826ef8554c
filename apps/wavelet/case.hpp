// A case file of kind "wavelet".
#pragma once

#include <toml++/toml.h>
#include <optional>
#include <variant>
#include <vector>

#include "apps/wavelet/discrete.hpp"
#include "apps/wavelet/signal_table.hpp"
#include "compute/morlet.hpp"
#include "formats/casefile/case_source.hpp"

namespace viaduct::wavelet {

/// What a case asks of Morlet's transform.
struct MorletAnalysis {
  std::vector<double> frequencies_hz;
  double cycles = Morlet::usual_cycles;
  std::int64_t columns = 2000;  ///< at most
  bool has_coefficients = false;
};

/// A transform, and the files of its signals.
struct WaveletCase : CaseSource {
  /// One in each column.
  [[nodiscard]] const Shape& signals() const {
    const auto* discrete = std::get_if<Discrete>(&analysis);
    return discrete ? discrete->signals : inputs.front().shape;
  }

  std::string wavelet = "haar";
  std::variant<Discrete, MorletAnalysis> analysis;
  std::vector<Source> inputs;
  std::optional<std::string> column;
  std::optional<Sampling> sampling;  ///< only of a forward transform, which then has a report
  bool is_flat = false;              ///< there is one signal, and the results have no side for it
};

WaveletCase read_wavelet_document(const toml::table& document, CaseSource source);

}  // namespace viaduct::wavelet
