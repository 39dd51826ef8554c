// A piece of a study.
#pragma once

#include <cstdint>
#include <vector>

#include "bridge/model/effect.hpp"

namespace viaduct::bridge {

/// Some samples under all trains, or one sample under some, at every speed.
struct Task {
  std::int64_t first_sample = 0;  ///< `mean_sample` asks for that bridge's effects alone
  int samples = 0;
  int first_train = 0, trains = 0;
  std::vector<double> given;  ///< sample by sample, the values that come from a file

  bool is_for_envelope = false;  ///< of a screened study, whose other tasks give all else

  /// Whether it gives any sample's own results.
  [[nodiscard]] bool has_samples() const { return first_sample != mean_sample && !is_for_envelope; }

  void serialize(auto& archive) {
    archive(first_sample, samples, first_train, trains, given, is_for_envelope);
  }
};

}  // namespace viaduct::bridge
