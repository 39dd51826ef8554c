// Chromosomes by their names, and places on them.
#include "apps/methylation/genome/chromosome.hpp"

#include <algorithm>
#include <cctype>

namespace viaduct::methylation {

std::string chromosome_key(std::string_view name) {
  std::string bare(name);
  for (char& letter : bare) letter = static_cast<char>(toupper(static_cast<unsigned char>(letter)));
  if (bare.starts_with("CHR") && bare.size() > 3) bare.erase(0, 3);
  if (bare.find_first_not_of("0123456789") == std::string::npos) {
    bare.erase(0, bare.find_first_not_of('0'));
    return "1" + std::string(std::max<std::size_t>(bare.size(), 10) - bare.size(), '0') + bare;
  }
  if (bare == "M" || bare == "MT") return "3";
  return (bare.size() == 1 ? "2" : "4") + bare;
}

FeatureIndex::FeatureIndex(std::vector<Feature> features) : features_(std::move(features)) {
  std::ranges::stable_sort(features_, {}, &Feature::start);
  for (std::size_t i = 0; i < features_.size(); ++i) {
    const bool ends_last = i == 0 || features_[i].end > features_[furthest_.back()].end;
    furthest_.push_back(ends_last ? i : furthest_.back());
  }
}

FeatureIndex::Nearest FeatureIndex::nearest(Interval interval) const {
  const auto next = std::ranges::lower_bound(features_, interval.end, {}, &Feature::start);
  Nearest found{nullptr, beyond_any_locus};
  if (next != features_.begin()) {
    const Feature& before = features_[furthest_[next - features_.begin() - 1]];
    found = {&before, before.end > interval.start ? 0 : interval.start - before.end + 1};
  }
  if (next != features_.end() && next->start - interval.end + 1 < found.distance)
    found = {&*next, next->start - interval.end + 1};
  return found;
}

Annotation indexed(FeatureLists features) {
  Annotation annotation;
  for (auto& [key, own] : features) annotation.emplace(key, std::move(own));
  return annotation;
}

}  // namespace viaduct::methylation
