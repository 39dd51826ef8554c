// From samples that were read one by one to chromosomes that hold them all.
#include "apps/methylation/genome/cohorts.hpp"

#include "apps/methylation/genome/site_walk.hpp"

namespace viaduct::methylation {

std::map<std::string, std::string> chromosome_names(std::span<const Methylome> samples) {
  std::map<std::string, std::map<std::string, int>> spellings;
  for (const Methylome& sample : samples) {
    for (const auto& [key, own] : sample) ++spellings[key][own.name];
  }
  const auto merit = [](const auto& name) {
    return std::tuple(name.second, name.first.size(), name.first);
  };
  std::map<std::string, std::string> names;
  for (const auto& [key, own] : spellings)
    names[key] = std::ranges::max_element(own, {}, merit)->first;
  return names;
}

std::shared_ptr<const Pileup> pileup_on(const std::string& key, const Methylome& sample) {
  static const auto nothing = [] {
    auto empty = std::make_shared<Pileup>();
    empty->settle();
    return empty;
  }();
  const auto own = sample.find(key);
  return own != sample.end() ? own->second.pileup : nothing;
}

Cohort cohort_on(const std::string& key, std::span<const Methylome> samples,
                 std::span<const std::size_t> chosen, std::size_t cases) {
  Cohort cohort{{}, cases};
  std::array<bool, 2> present{};
  for (const std::size_t sample : chosen) {
    if (samples[sample].contains(key)) present[cohort.samples.size() < cases ? 0 : 1] = true;
    cohort.samples.push_back(pileup_on(key, samples[sample]));
  }
  return present[0] && present[1] ? cohort : Cohort();
}

std::optional<std::size_t> find_stranger(std::span<const Cohort> cohorts, std::size_t samples) {
  const DmrRules any_read{.min_coverage = 1, .min_samples_percent = 0};
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const auto meets_the_others = [&](const Cohort& cohort) {
      if (cohort.samples.empty()) return false;
      const std::span all = cohort.samples;
      const std::span others =
          sample < cohort.cases ? all.subspan(cohort.cases) : all.first(cohort.cases);
      Cohort meeting{{all[sample]}, 1};
      meeting.samples.insert(meeting.samples.end(), others.begin(), others.end());
      return SiteWalk(meeting, any_read).next();
    };
    if (std::ranges::none_of(cohorts, meets_the_others)) return sample;
  }
  return std::nullopt;
}

std::vector<double> shares_of_sites(std::span<const Cohort> cohorts, const DmrRules& rules) {
  const auto from_each = 100 + 100'000 / std::max<std::ptrdiff_t>(std::ssize(cohorts), 1);
  std::vector<double> shares;
  double sites = 0;
  for (const Cohort& cohort : cohorts) {
    if (cohort.samples.empty()) continue;
    SiteWalk walk(cohort, rules);
    for (int count = 0; count < from_each && walk.next(); ++count, ++sites) {
      shares.resize(cohort.samples.size());
      for (auto share = shares.begin(); const Cytosine& site : walk.samples())
        *share++ += site.reads > 0 ? 1 : 0;
    }
  }
  for (double& share : shares) share /= sites;
  return shares;
}

}  // namespace viaduct::methylation
