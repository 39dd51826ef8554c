// The line categories of EN 15528.
#include "bridge/checks/line_category.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridge/model/train_catalogue.hpp"
#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {
namespace {

constexpr double empty_wagon_load = 10e3;  // N/m
constexpr double freight_speed_kmh = 120;

/// Where the first wagon starts: at even steps, and with each axle on each side of each jump.
std::vector<double> shifts_of(const Wagon& wagon, double step, std::span<const double> jumps) {
  constexpr double beside = 1e-4;
  const double length = wagon.length();
  std::vector<double> shifts;
  for (int i = 0; i * step < length; ++i) shifts.push_back(i * step);
  for (const double axle : wagon.positions()) {
    for (const double x : jumps) {
      const double shift = x - axle - length * std::floor((x - axle) / length);
      shifts.insert(shifts.end(), {shift - beside, shift + beside});
    }
  }
  return shifts;
}

/// The range at each location under a row of wagons on one track, each of them full or empty.
/// The row may start and end with any wagon.
std::vector<Range> under_wagons(const Curves& lines, const Wagon& wagon, double step,
                                std::span<const double> jumps) {
  const std::vector<double> axles = wagon.positions();
  const double length = wagon.length();
  const auto empty_share =
      static_cast<float>(empty_wagon_load / (gravity * 1000 * wagon.tonnes_per_metre()));
  std::vector<Range> ranges(lines.count());
  std::vector<Range> sums;
  std::vector<float> full;
  for (const double shift : shifts_of(wagon, step, jumps)) {
    sums.assign(lines.count(), {});
    for (auto number = static_cast<int>(std::floor(lines.start() / length)) - 1;
         shift + number * length <= lines.end(); ++number) {
      full.assign(lines.stride(), 0);
      for (const double axle : axles) {
        const double x = shift + number * length + axle;
        if (x >= lines.start() && x <= lines.end())
          lines.add_to(full.data(), 1000 * gravity * wagon.axle_tonnes, x);
      }
      for (std::size_t i = 0; i < sums.size(); ++i) {
        const auto [low, high] = std::minmax({full[i], empty_share * full[i]});
        sums[i] = {std::min(0.0F, sums[i].low + low), std::max(0.0F, sums[i].high + high)};
        ranges[i].widen(sums[i]);
      }
    }
  }
  return ranges;
}

/// At each location, the wagons' dynamic factor over the rated multiple of Φ.
std::vector<double> factors_over_rating(const Study& study, const BridgeSample& mean,
                                        const OutputChannels& channels) {
  const double speed = std::min(freight_speed_kmh, study.highest_line_speed_kmh()) * kmh;
  std::vector<double> factors;
  factors.reserve(channels.locations.size());
  for (const Location& location : channels.locations) {
    const CodeFactors code = code_factors(study, mean, location.x);
    factors.push_back((code.track_defects + dynamic_increment(speed, code.shortest_length,
                                                              mean.first_frequency() / two_pi)) /
                      (*study.limits.rated_alpha * code.lm71));
  }
  return factors;
}

void rule_out(const Study& study, const BridgeSample& mean, const OutputChannels& channels,
              Categories& carried) {
  constexpr double steps_in_a_span = 200, longest_step = 0.1;
  constexpr float notable_share = 0.05F;  // of the largest value; any section carries less
  std::vector<Curves> lines = channels.corrections;
  for (auto track = mean.model->tracks.begin(); Curves & line : lines) {
    const Curves of_modes = modal_influence(*mean.model, channels, *track++);
    for (std::size_t piece = 0; piece < line.pieces(); ++piece)
      line.add_piece(piece, of_modes, piece, 0, 1);
  }
  const std::vector<double> factors = factors_over_rating(study, mean, channels);
  const double step = std::min(longest_step, mean.structure->shortest_span() / steps_in_a_span);
  std::vector<double> jumps;
  for (const Location& location : channels.locations) {
    if (definition_of(channels.effect).jumps) jumps.push_back(location.x);
  }
  for (std::size_t category = 0; category < carried.size(); ++category) {
    if (!carried[category]) continue;
    std::vector<Range> ranges(factors.size());
    for (const Curves& line : lines)
      std::ranges::transform(ranges, under_wagons(line, line_categories()[category], step, jumps),
                             ranges.begin(), std::plus());
    const float notable = notable_share * largest_size(ranges);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const auto [low, high] = factors[i] * ranges[i];
      const Range lm71 = channels.lm71.ranges[i].with_sw0;
      if ((low < lm71.low && ranges[i].low < -notable) ||
          (high > lm71.high && ranges[i].high > notable))
        carried[category] = false;
    }
  }
}

bool includes(const Wagon& heavier, const Wagon& lighter) {
  constexpr double rounding = 0.01;
  return heavier.axle_tonnes >= lighter.axle_tonnes &&
         heavier.tonnes_per_metre() >= lighter.tonnes_per_metre() - rounding;
}

/// Those of a set that no other of them outdoes.
std::string outermost_text(const Categories& set, const auto& outdoes) {
  const std::span<const Wagon> wagons = line_categories();
  std::vector<std::string_view> names;
  for (std::size_t one = set.size(); one-- > 0;) {
    bool is_outermost = set[one];
    for (std::size_t other = 0; other < set.size(); ++other)
      is_outermost =
          is_outermost && (other == one || !set[other] || !outdoes(wagons[other], wagons[one]));
    if (is_outermost) names.push_back(wagons[one].category);
  }
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

/// The largest midspan moment and end shear of each span, in turn. Both have an axle at their
/// place.
std::vector<double> on_simple_spans(const Train& train) {
  constexpr int spans = 60;
  std::vector<double> effects;
  for (int i = 0; i <= spans; ++i) {
    const double span = std::pow(100, static_cast<double>(i) / spans);
    std::array<double, 2> most{};
    for (const double at : train.positions) {
      std::array<double, 3> sums{};
      for_axles_on(2 * span, train, at + span, [&](double x, double load) {
        const double away = std::abs(x - span);
        sums[0] += load * std::max(0.0, span / 4 - away / 2);
        if (x > span - position_tolerance) sums[1] += load * (1 - away / span);
        if (x < span + position_tolerance) sums[2] += load * (1 - away / span);
      });
      most = {std::max(most[0], sums[0]), std::max({most[1], sums[1], sums[2]})};
    }
    effects.insert(effects.end(), most.begin(), most.end());
  }
  return effects;
}

}  // namespace

std::optional<Categories> carried_categories(const Study& study, const BridgeSample& mean) {
  if (!study.limits.rated_alpha || !study.layout.traits().gives_forces) return std::nullopt;
  Categories carried(line_categories().size(), true);
  for (const Effect effect : {Effect::reaction, Effect::shear, Effect::moment})
    rule_out(study, mean, *mean.model->channels_of(effect), carried);
  return carried;
}

// A category is offered only with all that it includes.
std::string highest_categories_text(const Categories& carried) {
  Categories whole = carried;
  for (std::size_t one = 0; one < whole.size(); ++one) {
    for (std::size_t other = 0; other < whole.size(); ++other) {
      if (!carried[other] && includes(line_categories()[one], line_categories()[other]))
        whole[one] = false;
    }
  }
  return outermost_text(whole, includes);
}

std::string needed_categories_text(const Train& train) {
  static const std::vector<std::vector<double>> of_wagons = [] {
    std::vector<std::vector<double>> all;
    for (const Wagon& wagon : line_categories()) all.push_back(on_simple_spans(wagon.train()));
    return all;
  }();
  const auto is_within = [](double own, double limit) { return own <= (1 + 1e-6) * limit; };
  const std::vector<double> effects = on_simple_spans(train);
  Categories covering;
  for (auto limits = of_wagons.begin(); const Wagon& wagon : line_categories())
    covering.push_back(
        std::ranges::equal(effects, *limits++, is_within) &&
        is_within(std::ranges::max(train.loads), 1000 * gravity * wagon.axle_tonnes));
  return outermost_text(covering,
                        [](const Wagon& other, const Wagon& one) { return includes(one, other); });
}

}  // namespace viaduct::bridge
