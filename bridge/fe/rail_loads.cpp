// What a wheel's load does to each solution.
#include "bridge/fe/rail_loads.hpp"

#include <algorithm>

#include "bridge/decks/mesh.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

constexpr double finest_step = 0.125, coarsest_step = 0.3, usual_steps = 1000;
constexpr int lines_under_a_rail = 6;

/// The integral of a line's deflection, from where it meets the deck.
class LineIntegral {
 public:
  LineIntegral(const LaidTrack& track, const TrackLine& line, double longest_step,
               Solutions& solutions)
      : part_(line.on_deck), sums_{solutions.zeros()} {
    const int count = std::max(1, pieces(part_.to - part_.from, longest_step));
    step_ = std::max((part_.to - part_.from) / count, 1e-9);
    for (int i = 0; i < count; ++i) {
      const Interpolation middle = track.deflection(line, part_.from + (i + 0.5) * step_);
      SolutionRow sum = sums_.back() + step_ * solutions.deflection(middle);
      sums_.push_back(std::move(sum));
    }
  }

  [[nodiscard]] SolutionRow up_to(double x) const {
    const double steps = (std::clamp(x, part_.from, part_.to) - part_.from) / step_;
    const std::size_t before = std::min(static_cast<std::size_t>(steps), sums_.size() - 2);
    return sums_[before] +
           (steps - static_cast<double>(before)) * (sums_[before + 1] - sums_[before]);
  }

 private:
  DeckPart part_;
  double step_;
  std::vector<SolutionRow> sums_;
};

// Where the deck is narrower than the ballast's spread, the rail's own line takes that share.
std::vector<TrackLine> loaded_lines(const LaidTrack& track, const TrackLine& rail,
                                    const AxleSpread& spread) {
  if (!spread.ballast_depth) return {rail};
  std::vector<TrackLine> lines;
  for (int i = 0; i < lines_under_a_rail; ++i) {
    const double offset = (i + 0.5) / lines_under_a_rail * carrying_width(spread) / 2;
    lines.push_back(track.line_at(std::copysign(offset, rail.offset)).value_or(rail));
  }
  return lines;
}

}  // namespace

double carrying_width(const AxleSpread& spread) {
  return sleeper_length + spread.ballast_depth.value_or(0) / 2;
}

RailLoads rail_loads(const LaidTrack& track, const AxleSpread& spread, Solutions& solutions) {
  const double spacing = spread.sleeper_spacing.value_or(0);
  const double strip = spread.sleeper_width + spread.ballast_depth.value_or(0) / 2;
  const double step = std::clamp(track.length() / usual_steps, finest_step, coarsest_step);
  std::array<std::vector<TrackLine>, 2> lines;
  DeckPart loaded{0, track.length()};
  for (const std::size_t rail : {0, 1}) {
    lines[rail] = loaded_lines(track, track.rails()[rail], spread);
    for (const TrackLine& line : lines[rail])
      loaded = {std::min(loaded.from, line.on_deck.from), std::max(loaded.to, line.on_deck.to)};
  }
  RailLoads loads;
  const double reach = spacing + strip / 2;
  const int count = pieces(loaded.to - loaded.from + 2 * reach, step);
  for (int i = 0; i <= count; ++i)
    loads.x.push_back(std::lerp(loaded.from - reach, loaded.to + reach, 1.0 * i / count));
  for (const std::size_t rail : {0, 1}) {
    loads.rails[rail].assign(loads.x.size(), solutions.zeros());
    for (const TrackLine& line : lines[rail]) {
      const LineIntegral integral(track, line, step / 2, solutions);
      const double factor = 1 / (strip * static_cast<double>(lines[rail].size()));
      for (auto row = loads.rails[rail].begin(); const double x : loads.x) {
        for (double sleeper = x - spacing; const double share : sleeper_shares) {
          *row += factor * share *
                  (integral.up_to(sleeper + strip / 2) - integral.up_to(sleeper - strip / 2));
          sleeper += spacing;
        }
        ++row;
      }
    }
  }
  return loads;
}

}  // namespace viaduct::bridge
