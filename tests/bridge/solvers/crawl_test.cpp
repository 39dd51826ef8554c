// Tables of a train's axles, and static ranges, beside plain sums over the axles.
#include <catch2/catch.hpp>

#include "bridge/decks/readings.hpp"
#include "bridge/solvers/crawl_ranges.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

TEST_CASE(
    "a table holds the sum of each curve at the axles, also where curves jump within a step") {
  Curves curves(5, {0, 1.3, 1.3004, 1.35, 4.01, 7.7});
  for (std::size_t piece = 0; piece < curves.pieces(); ++piece) {
    for (std::size_t curve = 0; curve < curves.count(); ++curve) {
      const auto turn = static_cast<double>(3 * piece + curve);
      curves.add_cubic(piece, curve, {std::sin(turn), std::cos(turn), 0.3, -0.2});
    }
  }
  const Train train{"", {0, 0.737, 2.519, 3.103, 9.871, 11.057}, {1, 2, 1, 3, 2, 1}};
  // From 31 blocks of cells to one. No row puts an axle on a jump, where either side is right.
  const Grid grid{GENERATE(0.0013071, 0.00673, 0.0173, 0.211)};
  const std::size_t rows = grid.row_at_or_after(train.length() + curves.end()) + 2;
  const std::vector<float> table = tabulate(curves, train, grid, rows);
  for (std::size_t at = 0; at < rows * curves.count(); ++at) {
    const auto [row, curve] = std::pair(at / curves.count(), at % curves.count());
    double sum = 0;
    for_axles_on(curves.end(), train, grid.travelled(static_cast<double>(row)),
                 [&, own = curve](double x, double load) { sum += load * curves.value(own, x); });
    REQUIRE(table[row * curves.stride() + curve] == Approx(sum).margin(1e-4));  // of floats
  }
}

TEST_CASE("a train without its repeated coaches has the static ranges of the whole train") {
  const BridgeCase input =
      case_of(span_keys, {GENERATE("bridge.spans_m=8", "bridge.spans_m=[14, 22, 17]"),
                          GENERATE("bridge.overhangs_m=0", "bridge.overhangs_m=1"),
                          GENERATE("traffic.trains='HSLM-A1'", "traffic.trains='ICE2'"),
                          "traffic.both_directions=false"});
  const ModalModel& model = *input.mean_bridge.model;
  const Train& train = input.study.trains.front();
  CHECK(without_repeats(train, model.track_length()).length() < 0.7 * train.length());
  CrawlRanges crawl(input.study, input.mean_bridge.model);
  for (const Effect effect : {Effect::sag, Effect::moment, Effect::shear, Effect::reaction}) {
    const OutputChannels& channels = *model.channels_of(effect);
    const Grid grid{0.002};
    const std::size_t rows = grid.row_at_or_after(train.length() + model.track_length()) + 1;
    const Curves modal = by_distance(modal_influence(model, channels, model.tracks[0]), false);
    const auto of_modes = tabulate(modal, train, grid, rows);
    const auto of_others = tabulate(by_distance(channels.corrections[0], false), train, grid, rows);
    const std::vector<Range>& found = crawl.of(0, effect);
    const float margin = 2e-3F * largest_size(found);  // for the steps of both
    for (std::size_t channel = 0; channel < found.size(); ++channel) {
      Range whole;
      for (std::size_t at = channel; at < of_modes.size(); at += modal.stride())
        whole.widen({of_modes[at] + of_others[at], of_modes[at] + of_others[at]});
      CAPTURE(definition_of(effect).name, channel);
      CHECK(found[channel].low == Approx(whole.low).margin(margin));
      CHECK(found[channel].high == Approx(whole.high).margin(margin));
    }
  }
}
