// The static range of each effect under a train that crawls.
#include "bridge/solvers/crawl_ranges.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/decks/readings.hpp"
#include "bridge/solvers/channel_reader.hpp"

namespace viaduct::bridge {
namespace {

/// Whether two axles follow the same gap, and lead the same axles over a deck of this length.
bool lead_alike(const Train& train, double deck_length, std::size_t one, std::size_t other) {
  const std::vector<double>& x = train.positions;
  const auto gap = [&](std::size_t from, std::size_t to) {
    return from < to && to < x.size() ? std::min(x[to] - x[from], deck_length) : deck_length;
  };
  const auto agree = [](double a, double b) { return std::abs(a - b) < position_tolerance / 1000; };
  if (!agree(gap(one - 1, one), gap(other - 1, other))) return false;
  for (std::size_t i = 0; train.loads[one + i] == train.loads[other + i]; ++i) {
    const double own = gap(one, one + i + 1);
    const double others = gap(other, other + i + 1);
    if (std::max(own, others) == deck_length || !agree(own, others)) return own == others;
  }
  return false;
}

/// For each axle, the first that leads alike.
std::vector<std::size_t> first_alike(const Train& train, double deck_length) {
  std::vector<std::size_t> firsts(train.loads.size());
  for (std::size_t axle = 0; axle < firsts.size(); ++axle) {
    std::size_t& first = firsts[axle];
    while (first < axle && (firsts[first] != first || !lead_alike(train, deck_length, first, axle)))
      ++first;
  }
  return firsts;
}

}  // namespace

// The axles between two that lead alike are cut out, unless one of them leads something new.
Train without_repeats(const Train& train, double deck_length) {
  const std::vector<std::size_t> firsts = first_alike(train, deck_length);
  Train shorter;
  double cut = 0;
  for (std::size_t axle = 0; axle < firsts.size(); ++axle) {
    shorter.positions.push_back(train.positions[axle] - cut);
    shorter.loads.push_back(train.loads[axle]);
    const std::size_t from = axle;
    for (std::size_t later = from + 1; later < firsts.size() && firsts[later] != later; ++later) {
      if (firsts[later] == firsts[from]) axle = later;
    }
    cut += train.positions[axle] - train.positions[from];
  }
  return shorter;
}

CrawlRanges::CrawlRanges(const Study& study, SharedModel model)
    : study_(&study), model_(std::move(model)) {
  for (const Route route : study.routes(model_->symmetries))
    ways_.push_back({route, {model_->tracks[route.track], route.backwards}});
}

const std::vector<Range>& CrawlRanges::of(int train, Effect effect) {
  const auto [known, is_new] =
      known_.try_emplace({train, effect}, model_->channels_of(effect)->locations.size());
  if (!is_new || effect == Effect::acceleration) return known->second;
  for (Way& way : ways_) roll(influence(way, effect), loading(way, train), known->second);
  return known->second;
}

const CrawlRanges::Influence& CrawlRanges::influence(Way& way, Effect effect) const {
  if (const auto known = way.influences.find(effect); known != way.influences.end())
    return known->second;
  const OutputChannels& channels = *model_->channels_of(effect);
  const Track& track = model_->tracks[way.route.track];
  Curves lines = modal_influence(*model_, channels, track);
  for (std::size_t piece = 0; !channels.corrections.empty() && piece < lines.pieces(); ++piece)
    lines.add_piece(piece, channels.corrections[way.route.track], piece, 0, 1);
  return way.influences[effect] = {by_distance(lines, way.route.backwards),
                                   kinks_of(channels, track, way.passage)};
}

const CrawlRanges::Loading& CrawlRanges::loading(Way& way, int train) const {
  if (const auto known = way.loadings.find(train); known != way.loadings.end())
    return known->second;
  const double length = way.passage.shapes.end();
  const Train shorter = without_repeats(study_->trains[train], length);
  return way.loadings
      .emplace(train, Loading{shorter, {shorter, length}, corner_distances(way.passage, shorter)})
      .first->second;
}

// An effect is smooth but where an axle meets a kink or a corner, and those moments are exact.
// Between them, steps of twice the crawl's miss 0.5 % of the shortest wave, and far less of a sum.
void CrawlRanges::roll(const Influence& influence, const Loading& loading,
                       std::span<Range> ranges) const {
  const auto& [lines, kinks] = influence;
  const auto& [train, gaps, corners] = loading;
  const std::size_t stride = lines.stride();
  const Grid grid{2 * crawl_step(*model_, train)};
  const std::size_t steps = grid.row_at_or_after(train.length() + lines.end());
  std::vector<float> rows = tabulate(lines, train, grid, steps + corners.size());
  for (float* row = &rows[steps * stride]; const double travelled : corners) {
    for_axles_on(lines.end(), train, travelled,
                 [&](double x, double load) { lines.add_to(row, load, x); });
    row += stride;
  }
  const ChannelRanges found = host_column_ranges(rows, stride);
  widen(ranges, found, 1);
  for (std::span left = kinks; !left.empty();) {
    const auto some = left.first(std::min(left.size(), AxleGaps::abreast));
    const auto effects = gaps.effects_at(some, lines);
    const ChannelRanges at_kinks = host_column_ranges(effects, AxleGaps::abreast);
    for (std::size_t i = 0; i < some.size(); ++i)
      ranges[some[i].line].widen({at_kinks.lows[i], at_kinks.highs[i]});
    left = left.subspan(some.size());
  }
}

}  // namespace viaduct::bridge
