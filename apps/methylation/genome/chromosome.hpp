// Chromosomes by their names, and places on them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "apps/methylation/genome/pileup.hpp"

namespace viaduct::methylation {

/// What "chr1", "Chr1" and "1" have in common, and "chrM" and "MT". Keys sort as people list
/// chromosomes: 1, 2, 10, X, Y, the mitochondrion, and then all others.
std::string chromosome_key(std::string_view name);

/// A range of positions on a chromosome, without its end.
struct Interval {
  Locus start = 0, end = beyond_any_locus;

  [[nodiscard]] Locus length() const { return end - start; }
  void serialize(auto& archive) { archive(start, end); }
};

/// An annotated interval of a chromosome. One with a name is a gene.
struct Feature : Interval {
  std::string name;
};

/// Features that may overlap, on one chromosome.
class FeatureIndex {
 public:
  struct Nearest {
    const Feature* feature = nullptr;
    Locus distance = 0;  ///< 0 if it overlaps, and 1 if it touches
  };

  /// At least one.
  explicit FeatureIndex(std::vector<Feature> features);

  /// Of those that overlap it, the one that reaches furthest.
  [[nodiscard]] Nearest nearest(Interval interval) const;
  /// By their starts.
  [[nodiscard]] const std::vector<Feature>& features() const { return features_; }

 private:
  std::vector<Feature> features_;      // by their starts
  std::vector<std::size_t> furthest_;  // of each and those before it, the one that ends last
};

/// By the chromosomes' keys.
using Annotation = std::map<std::string, FeatureIndex>;
using FeatureLists = std::map<std::string, std::vector<Feature>>;
Annotation indexed(FeatureLists features);

/// One sample's reads on one chromosome, with that chromosome's name.
struct NamedPileup {
  std::string name;
  std::shared_ptr<Pileup> pileup;
};
using Methylome = std::map<std::string, NamedPileup>;

}  // namespace viaduct::methylation
