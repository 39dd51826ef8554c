// What a study keeps of its crossings: statistics by train and speed, and each sample's worst.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "bridge/model/histogram.hpp"
#include "bridge/solvers/quantities.hpp"

namespace viaduct::bridge {

/// One train at one speed, over the samples.
struct EnvelopeCell : ByQuantity<Histogram> {
  std::int64_t over_limit = 0;  ///< or failed
  std::int64_t failed = 0;      ///< which the histograms leave out
  std::int64_t lifting = 0;     ///< in which a wheel loses all its load

  void merge(const EnvelopeCell& other) {
    for (const QuantityDefinition& row : quantities)
      (*this)[row.quantity].merge(other[row.quantity]);
    over_limit += other.over_limit;
    failed += other.failed;
    lifting += other.lifting;
  }

  void serialize(auto& archive) {
    ByQuantity::serialize(archive);
    archive(over_limit, failed, lifting);
  }
};

/// Cells are numbered train * speeds + speed.
using Envelope = std::vector<EnvelopeCell>;

/// Either may have no cells.
inline void merge(const Envelope& share, Envelope& whole) {
  if (whole.empty()) whole.resize(share.size());
  for (std::size_t cell = 0; cell < share.size(); ++cell) whole[cell].merge(share[cell]);
}

/// The largest of some peaks, and its cell. Of equals, the first offered stays.
struct Worst {
  float value = -1;
  std::uint32_t cell = 0;
  double refined_kmh = 0;   ///< if it lies between the study's speeds
  std::uint32_t point = 0;  ///< where it is, by the direct method

  bool offer(Worst other) {
    if (other.value <= value) return false;
    *this = other;
    return true;
  }

  void serialize(auto& archive) { archive(value, cell, refined_kmh, point); }
};

}  // namespace viaduct::bridge
