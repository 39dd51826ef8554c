// The statistics of one peak over the samples, in memory that does not grow with them.
// Everything is an integer or an extreme, so histograms merge to the same bits in any order.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace viaduct::bridge {

/// Counts of a peak's values in narrow bins, which give its quantiles and can be merged.
class Histogram {
 public:
  /// Values lie in [0, ceiling).
  static constexpr float ceiling = 0x1p22F;

  void add(std::span<const float> values);
  void merge(const Histogram& other);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  /// Of an empty histogram, this and the quantiles are NaN.
  [[nodiscard]] double mean() const;
  [[nodiscard]] float minimum() const { return min_; }
  [[nodiscard]] float maximum() const { return max_; }
  /// Interpolates between ranked values, each known to within 1/256 of itself.
  [[nodiscard]] double quantile(double probability) const;

  /// To within the values that lie nearer to the bound than 1/256 of it.
  [[nodiscard]] double count_below(float bound) const;

  void serialize(auto& archive) {
    archive(count_, min_, max_, sum_high_, sum_low_, first_bin_, bins_);
  }

 private:
  void widen(float least, float most);
  void add_to_sum(std::uint64_t high, std::uint64_t low);
  [[nodiscard]] double ranked(std::int64_t rank) const;

  std::int64_t count_ = 0;
  float min_ = std::numeric_limits<float>::infinity();
  float max_ = 0;
  std::uint64_t sum_high_ = 0, sum_low_ = 0;  // in units of 2^-40
  std::uint32_t first_bin_ = 0;
  std::vector<std::uint32_t> bins_;
};

}  // namespace viaduct::bridge
