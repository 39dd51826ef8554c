// The static range of each effect under a train that crawls.
#pragma once

#include <map>
#include <vector>

#include "bridge/decks/deck.hpp"
#include "bridge/solvers/axle_gaps.hpp"
#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {

/// A shorter train that puts the same groups of axles on a deck of this length.
Train without_repeats(const Train& train, double deck_length);

/// Rolls a study's trains over the influence lines of one model. That needs no motion, and no table
/// that lasts. The study must outlive it.
class CrawlRanges {
 public:
  CrawlRanges(const Study& study, SharedModel model);

  /// At each location of the normalised structure, on any route.
  const std::vector<Range>& of(int train, Effect effect);

 private:
  /// One effect's influence lines on one route.
  struct Influence {
    Curves lines;
    std::vector<AxleGaps::Place> kinks;
  };
  /// One train on one route.
  struct Loading {
    Train train;
    AxleGaps gaps;
    std::vector<double> corners;
  };
  /// One route, and what has been prepared for it.
  struct Way {
    Route route;
    Passage passage;
    std::map<Effect, Influence> influences{};
    std::map<int, Loading> loadings{};
  };

  const Influence& influence(Way& way, Effect effect) const;
  const Loading& loading(Way& way, int train) const;
  void roll(const Influence& influence, const Loading& loading, std::span<Range> ranges) const;

  const Study* study_;
  SharedModel model_;
  std::vector<Way> ways_;
  std::map<std::pair<int, Effect>, std::vector<Range>> known_;
};

}  // namespace viaduct::bridge
