// The statistics of one peak over the samples.
#include "bridge/model/histogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace viaduct::bridge {
namespace {

constexpr float sum_scale = 0x1p40F;

// A float's exponent and first 8 bits of fraction are its bin: 256 bins to each doubling.
constexpr unsigned dropped_bits = 15;
std::uint32_t bin_of(float value) { return std::bit_cast<std::uint32_t>(value) >> dropped_bits; }
float lower_edge(std::uint32_t bin) { return std::bit_cast<float>(bin << dropped_bits); }

}  // namespace

void Histogram::add(std::span<const float> values) {
  if (values.empty()) return;
  const auto [least, most] = std::ranges::minmax(values);
  widen(least, most);
  for (const float value : values) {
    ++bins_[bin_of(value) - first_bin_];
    add_to_sum(0, static_cast<std::int64_t>(value * sum_scale));
  }
  count_ += std::ssize(values);
}

void Histogram::merge(const Histogram& other) {
  if (other.count_ == 0) return;
  widen(other.min_, other.max_);
  for (std::size_t i = 0; i < other.bins_.size(); ++i) {
    bins_[other.first_bin_ - first_bin_ + i] += other.bins_[i];
  }
  add_to_sum(other.sum_high_, other.sum_low_);
  count_ += other.count_;
}

double Histogram::mean() const {
  if (empty()) return std::nan("");
  if (min_ == max_) return max_;
  const double sum = static_cast<double>(sum_high_) * 0x1p64 + static_cast<double>(sum_low_);
  return sum / sum_scale / static_cast<double>(count_);
}

double Histogram::quantile(double probability) const {
  if (empty()) return std::nan("");
  const double position = probability * static_cast<double>(count_ - 1);
  const auto rank = static_cast<std::int64_t>(position);
  return std::lerp(ranked(rank), ranked(rank + 1), position - static_cast<double>(rank));
}

double Histogram::count_below(float bound) const {
  if (bound <= min_) return 0;
  if (bound > max_) return static_cast<double>(count_);
  const std::uint32_t bin = bin_of(bound);
  const auto within = bins_.begin() + (bin - first_bin_);
  const double share = (bound - lower_edge(bin)) / (lower_edge(bin + 1) - lower_edge(bin));
  return std::accumulate(bins_.begin(), within, 0.0) + share * *within;
}

void Histogram::widen(float least, float most) {
  min_ = std::min(min_, least);
  max_ = std::max(max_, most);
  if (!bins_.empty()) bins_.insert(bins_.begin(), first_bin_ - bin_of(min_), 0);
  first_bin_ = bin_of(min_);
  bins_.resize(bin_of(max_) - first_bin_ + 1);
}

void Histogram::add_to_sum(std::uint64_t high, std::uint64_t low) {
  sum_low_ += low;
  sum_high_ += high + (sum_low_ < low ? 1 : 0);
}

// A bin's values are taken to be evenly spread over it.
double Histogram::ranked(std::int64_t rank) const {
  if (rank == 0) return min_;
  if (rank >= count_ - 1) return max_;
  std::uint32_t i = 0;
  while (std::cmp_greater_equal(rank, bins_[i])) rank -= bins_[i++];
  return std::lerp(double{std::max(min_, lower_edge(first_bin_ + i))},
                   double{std::min(max_, lower_edge(first_bin_ + i + 1))},
                   (static_cast<double>(rank) + 0.5) / bins_[i]);
}

}  // namespace viaduct::bridge
