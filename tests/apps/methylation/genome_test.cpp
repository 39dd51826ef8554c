// The parts of the search for regions, each against a plain answer.
#include <catch2/catch.hpp>

#include <numbers>
#include <random>

#include "apps/methylation/genome/chromosome.hpp"
#include "apps/methylation/genome/variability.hpp"
#include "compute/host_stream.hpp"

using namespace viaduct;
using namespace viaduct::methylation;

TEST_CASE("a pileup gives back its sites in order from any position, however they came") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const bool is_shuffled = GENERATE(false, true);
  std::vector<Cytosine> sites;
  std::map<Locus, std::pair<std::uint32_t, std::uint32_t>> sums;
  for (Locus position = 0; sites.size() < 3000;
       position += random() % 50 == 0 ? 65'535 + random() % 3 : random() % 40) {
    const auto reads = static_cast<std::uint32_t>(1 + random() % 300);
    sites.push_back({position, static_cast<std::uint32_t>(random() % (reads + 1)), reads});
    sums[position].first += sites.back().modified;
    sums[position].second += reads;
  }
  if (is_shuffled) std::ranges::shuffle(sites, random);
  Pileup pileup;
  for (const Cytosine& site : sites) pileup.add(site);
  CHECK(pileup.settle() == std::ssize(sites) - std::ssize(sums));
  for (const Locus from : {0U, 1U, 700'000U, sums.rbegin()->first, beyond_any_locus - 1}) {
    decltype(sums) found;
    for (auto site = pileup.from(from); site->position != beyond_any_locus; site.advance()) {
      REQUIRE((found.empty() || site->position > found.rbegin()->first));
      found[site->position] = {site->modified, site->reads};
    }
    CHECK(found == decltype(sums)(sums.lower_bound(from), sums.end()));
  }
}

TEST_CASE("chromosomes match whatever their prefix, and sort as people list them") {
  CHECK(chromosome_key("Chr01") == chromosome_key("1"));
  CHECK(chromosome_key("chrM") == chromosome_key("MT"));
  const std::array names{"chr2", "10", "chrX", "y", "chrM", "chr1_random", "scaffold_7"};
  CHECK(std::ranges::adjacent_find(names, std::greater_equal(), chromosome_key) == names.end());
}

TEST_CASE("the nearest feature is the one that a search of all finds") {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  const auto drawn = [&](Locus longest) {
    const Locus start = random() % 5000;
    return Interval{start, start + 1 + static_cast<Locus>(random() % longest)};
  };
  std::vector<Feature> features(40);
  for (Feature& feature : features) feature = {drawn(200), {}};
  const FeatureIndex index(features);
  for (int i = 0; i < 500; ++i) {
    const Interval region = drawn(20);
    const auto distance = [&](const Feature& feature) {
      return std::max({0L, 1L + feature.start - region.end, 1L + region.start - feature.end});
    };
    const auto [feature, found] = index.nearest(region);
    REQUIRE(found == distance(std::ranges::min(features, {}, distance)));
    REQUIRE(found == distance(*feature));
  }
}

TEST_CASE("the transform scores every window as a plain sum does, however sites fall in batches") {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  const DmrRules rules{.level = GENERATE(2, 6, 10)};
  const std::size_t batch_bytes = GENERATE(1, TransformDevice::gpu_batch_bytes);
  std::array<Pileup, 3> samples;
  std::vector<std::size_t> stretches{1, 2, 3, 128, 4, 5000, 33, 1024, 1025, 7, 2048};
  while (stretches.size() < 200) stretches.push_back(1 + random() % 40);
  for (Locus position = 0; const std::size_t sites : stretches) {
    for (std::size_t i = 0; i < sites; ++i) {
      position += i == 0 ? rules.max_gap + 1 : rules.max_gap;
      for (Pileup& sample : samples)
        sample.add({position, static_cast<Locus>(1 + random() % 9), 10});
    }
  }
  Cohort cohort{{}, 2};
  for (Pileup& sample : samples) {
    sample.settle();
    cohort.samples.push_back(std::make_shared<Pileup>(sample));
  }
  HostStream host;
  const WindowScan scan = scan_windows(cohort, rules, 0.05, 0, {&host, batch_bytes});

  std::map<std::pair<std::size_t, std::size_t>, double> scores;
  for (std::size_t start = 0; const std::size_t sites : stretches) {
    for (std::size_t half = 2; half < 1U << rules.level; half *= 2) {
      for (std::size_t first = 0; first + half < sites; first += half) {
        const auto own =
            std::span(scan.sites).subspan(start + first, std::min(2 * half, sites - first));
        double sum = 0;
        double variance = 0;
        for (const Contrast& site : own) {
          sum += site.weight * site.difference;
          variance += site.weight * site.variance;
        }
        scores[{start + first, own.size()}] = sum / std::sqrt(variance);
      }
    }
    start += sites;
  }
  REQUIRE(scan.windows.size() == scores.size());
  for (const SiteWindow& window : scan.windows) {
    // The contrasts are stored as floats.
    REQUIRE(window.score == Approx(scores.at({window.first, window.sites})).margin(1e-5));
    scores.erase({window.first, window.sites});
  }
}

TEST_CASE("the moderated test is Student's, with the degrees of freedom of window and prior") {
  const Variability variability{0, {{}, {}, {2, 1}}};
  const ModeratedTest test({.sites = 4, .freedom = 1, .score = -10, .spread = 6}, variability);
  CHECK(test.t == Approx(5));
  CHECK(test.p_value() == Approx(1 - 5 / std::sqrt(27)));  // the closed form for two degrees
  CHECK(std::erfc(test.deviate() / std::numbers::sqrt2) == Approx(test.p_value()).epsilon(0.4));
}

TEST_CASE("a q-value is the windows expected to be as sure, over the regions that are") {
  std::array<DmrFinds, 2> chromosomes{DmrFinds{0, 600, {}, {}}, DmrFinds{0, 400, {}, {}}};
  for (int i = 0; const double p : {1e-6, 9e-5, 8e-5, 1e-3, 2e-6}) {
    Dmr& region = chromosomes[i % 2].regions.emplace_back();
    region.p_value = p;
    region.sites = 4;
    region.case_mean = ++i < 5 ? 0.3 : 0.2;  // the last is under the threshold, and has no rank
  }
  assign_q_values(chromosomes, {});
  CHECK(chromosomes[0].regions[2].q_value == Approx(2e-3));
  CHECK(chromosomes[1].regions[1].q_value == Approx(0.25));
  CHECK(chromosomes[0].regions[0].q_value == Approx(1e-3));
  CHECK(chromosomes[0].regions[1].q_value == Approx(0.03));
  CHECK(chromosomes[1].regions[0].q_value == Approx(0.03));
}
