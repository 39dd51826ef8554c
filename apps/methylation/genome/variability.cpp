// The variation between replicates: learning it, and testing against it.
#include "apps/methylation/genome/variability.hpp"

#include <boost/math/special_functions/beta.hpp>

#include <cmath>
#include <map>
#include <numbers>

#include "apps/methylation/genome/site_walk.hpp"
#include "compute/host_stream.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::int64_t sites_to_learn_from = 1 << 19;
constexpr double far_deviate = 3.09;  // passed once in a thousand times
constexpr double min_freedom = 3, max_freedom = 1000;

/// The normal deviate of a ratio that has Fisher's distribution, by Paulson's approximation.
double deviate_of_ratio(double ratio, double upper_freedom, double lower_freedom) {
  const double upper = 2 / (9 * upper_freedom);
  const double lower = 2 / (9 * lower_freedom);
  const double root = std::cbrt(ratio);
  return ((1 - lower) * root - (1 - upper)) / std::sqrt(upper + lower * root * root);
}

double median_ratio(double upper_freedom, double lower_freedom) {
  return std::pow((1 - 2 / (9 * upper_freedom)) / (1 - 2 / (9 * lower_freedom)), 3);
}

/// The dispersion by an analysis of variance, between and within the samples of each site.
class DispersionEstimate {
 public:
  void add(std::span<const Cytosine> replicates) {
    double samples = 0;
    double reads = 0;
    double squared_reads = 0;
    double modified = 0;
    double explained = 0;
    for (const Cytosine& site : replicates) {
      if (site.reads == 0) continue;
      ++samples;
      reads += site.reads;
      squared_reads += std::pow(site.reads, 2);
      modified += site.modified;
      explained += site.modified * site.level();
    }
    if (samples < 2 || reads == samples) return;
    const double within = (modified - explained) / (reads - samples);
    const double between = explained - modified * modified / reads;
    between_ +=
        (samples - 1) * (between - (samples - 1) * within) / (reads - squared_reads / reads);
    within_ += (samples - 1) * within;
  }

  /// Never zero, or one very deep site would outweigh its window.
  [[nodiscard]] double value() const {
    return std::clamp(between_ > 0 ? between_ / (between_ + within_) : 0, 0.001, 1.0);
  }

 private:
  double between_ = 0, within_ = 0;
};

double quantile_of(std::vector<float>& values, double share) {
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// The lightest tail that accounts for the spreads' median and for their largest, as far out as
/// their number shows. Few windows earn little trust.
Variability::Prior prior_for(std::vector<float>& spreads, int freedom, bool heed_tail) {
  const auto count = static_cast<double>(spreads.size());
  const auto tail_beyond = [](double z) { return std::erfc(z / std::numbers::sqrt2) / 2; };
  double deviate = far_deviate;
  while (deviate > 1 && count * tail_beyond(deviate) < 20) deviate -= 0.1;
  const double middle = quantile_of(spreads, 0.5);
  const double high = heed_tail ? quantile_of(spreads, 1 - tail_beyond(deviate)) : 0;
  Variability::Prior prior{1, std::min(min_freedom + count / 10, max_freedom)};
  for (;; prior.freedom = std::max(0.9 * prior.freedom, min_freedom)) {
    prior.variance = std::max(middle / median_ratio(freedom, prior.freedom), 0.5);
    if (prior.freedom == min_freedom ||
        deviate_of_ratio(high / prior.variance, freedom, prior.freedom) <= deviate)
      return prior;
  }
}

/// By their degrees of freedom.
using Spreads = std::map<int, std::vector<float>>;

}  // namespace

// With one sample in each group, the two stand in for replicates, since most sites do not differ.
Variability learn_variability(std::vector<Cohort> chromosomes, const DmrRules& rules) {
  std::erase_if(chromosomes, [](const Cohort& cohort) { return cohort.samples.empty(); });
  std::ranges::stable_sort(chromosomes, std::greater(), &Cohort::words);
  if (rules.method == DmrMethod::dhunter || chromosomes.empty()) return {};
  const bool has_replicates = chromosomes.front().samples.size() > 2;
  DispersionEstimate dispersion;
  std::vector<Interval> seen;
  for (std::int64_t sites = 0; const Cohort& cohort : chromosomes) {
    if (sites == sites_to_learn_from) break;
    SiteWalk walk(cohort, rules);
    for (; walk.next() && sites < sites_to_learn_from; ++sites) {
      const std::size_t split = has_replicates ? cohort.cases : 0;
      dispersion.add(walk.samples().first(split));
      dispersion.add(walk.samples().subspan(split));
    }
    seen.push_back({0, walk.position()});
  }

  Variability learnt{dispersion.value(), {}};
  HostStream host;
  std::vector<Spreads> levels(rules.level + 1);
  for (std::size_t i = 0; i < seen.size(); ++i) {
    for (const SiteWindow& window :
         scan_windows(chromosomes[i], rules, learnt.dispersion, 0, {&host}, seen[i]).windows) {
      Spreads& own = levels[window.level()];
      if (window.freedom > 0) own[window.freedom].push_back(window.spread);
      if (!has_replicates) own[1].push_back(window.score * window.score);
    }
  }
  for (Spreads& spreads : levels) {
    const auto commonest =
        std::ranges::max_element(spreads, {}, [](const auto& own) { return own.second.size(); });
    learnt.priors.push_back(commonest == spreads.end()
                                ? Variability::Prior{1, min_freedom}
                                : prior_for(commonest->second, commonest->first, has_replicates));
  }
  return learnt;
}

// Where one replicate is far from the others, the window gets no help from the prior.
ModeratedTest::ModeratedTest(const SiteWindow& window, const Variability& variability) {
  const Variability::Prior prior = variability.priors[std::max(window.level(), finest_dmr_level)];
  const bool is_unruly =
      window.freedom > 0 && window.spread > 2 * prior.variance &&
      deviate_of_ratio(window.spread / prior.variance, window.freedom, prior.freedom) > far_deviate;
  const double borrowed = is_unruly ? 0 : prior.freedom;
  freedom = window.freedom + borrowed;
  variance = std::max((window.freedom * window.spread + borrowed * prior.variance) / freedom, 1.0);
  t = std::abs(window.score) / std::sqrt(variance);
}

// Wallace's approximation.
double ModeratedTest::deviate() const {
  return (8 * freedom + 1) / (8 * freedom + 3) * std::sqrt(freedom * std::log1p(t * t / freedom));
}

double ModeratedTest::p_value() const {
  namespace policies = boost::math::policies;
  const double tails = boost::math::ibeta(freedom / 2, 0.5, freedom / (freedom + t * t),
                                          policies::policy<policies::promote_double<false>>());
  return std::max(tails, 1e-300);
}

}  // namespace viaduct::methylation
