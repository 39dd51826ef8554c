// How deeply the samples were read, and how alike they are.
#include "apps/methylation/genome/quality.hpp"

#include <algorithm>
#include <cmath>

#include "apps/methylation/genome/site_walk.hpp"

namespace viaduct::methylation {
namespace {

/// The sums that give the correlation of pairs of numbers.
struct PairMoments {
  void add(double one, double other) {
    ++count;
    x += one;
    y += other;
    xx += one * one;
    yy += other * other;
    xy += one * other;
  }

  [[nodiscard]] double correlation() const {
    const double spreads = (count * xx - x * x) * (count * yy - y * y);
    return count > 2 && spreads > 0 ? (count * xy - x * y) / std::sqrt(spreads) : no_value;
  }

  double count = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
};

double mean_correlation(const Similarity& similarity, std::optional<std::size_t> sample,
                        bool is_within) {
  const auto& [cases, correlations] = similarity;
  double sum = 0;
  int pairs = 0;
  for (std::size_t i = sample.value_or(0); i < (sample ? *sample + 1 : correlations.size()); ++i) {
    for (std::size_t j = 0; j < correlations.size(); ++j) {
      if (i == j || ((i < cases) == (j < cases)) != is_within || std::isnan(correlations[i][j]))
        continue;
      sum += correlations[i][j];
      ++pairs;
    }
  }
  return pairs > 0 ? sum / pairs : no_value;
}

}  // namespace

Coverage coverage_of(const Methylome& sample, std::uint32_t min_coverage) {
  constexpr std::uint32_t deepest = 1 << 16;  // that the median tells apart
  std::vector<std::int64_t> by_depth(deepest + 1);
  Coverage coverage;
  std::uint64_t modified = 0;
  std::uint64_t reads = 0;
  for (const auto& [key, own] : sample) {
    for (auto site = own.pileup->from(0); site->position != beyond_any_locus; site.advance()) {
      ++by_depth[std::min(site->reads, deepest)];
      ++coverage.sites;
      coverage.deep_sites += site->reads >= min_coverage ? 1 : 0;
      modified += site->modified;
      reads += site->reads;
    }
  }
  for (std::int64_t passed = 0; 2 * passed < coverage.sites;)
    passed += by_depth[++coverage.median_depth];
  if (reads > 0) coverage.mean_level = static_cast<double>(modified) / static_cast<double>(reads);
  return coverage;
}

double Similarity::within_groups(std::optional<std::size_t> sample) const {
  return mean_correlation(*this, sample, true);
}

double Similarity::between_groups(std::optional<std::size_t> sample) const {
  return mean_correlation(*this, sample, false);
}

Similarity similarity_of(std::span<const Cohort> cohorts, std::span<const DmrFinds> finds,
                         const DmrRules& rules, std::size_t cases, std::size_t samples) {
  const std::size_t wanted =
      std::clamp<std::size_t>(200'000'000 / (samples * samples), 2000, 200'000);
  std::size_t sites = 0;
  for (const DmrFinds& own : finds) sites += own.sites;
  const std::size_t stride = 1 + sites / wanted;
  std::vector<PairMoments> pairs(samples * samples);
  const auto add_site = [&](std::span<const Cytosine> site) {
    for (std::size_t i = 0; i < samples; ++i) {
      for (std::size_t j = 0; site[i].reads > 0 && j <= i; ++j) {
        if (site[j].reads > 0) pairs[i * samples + j].add(site[i].level(), site[j].level());
      }
    }
  };
  for (std::size_t on = 0, count = 0; on < cohorts.size(); ++on) {
    for (const DifferenceStep& step : finds[on].steps) {
      if (count++ % stride != 0) continue;
      for (SiteWalk walk(cohorts[on], rules, {step.start, step.end}); walk.next();)
        add_site(walk.samples());
    }
  }
  Similarity similarity{cases, std::vector(samples, std::vector<double>(samples))};
  for (std::size_t i = 0; i < samples; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      similarity.correlations[i][j] = similarity.correlations[j][i] =
          pairs[i * samples + j].correlation();
    }
  }
  return similarity;
}

}  // namespace viaduct::methylation
