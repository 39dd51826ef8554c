// The stress at a detail.
#include "bridge/fatigue/stress_gauge.hpp"

#include <algorithm>

namespace viaduct::bridge {

StressGauge::StressGauge(const Study& study, const BridgeSample& bridge,
                         const FatigueDetail& detail)
    : to_mpa_(detail.to_mpa) {
  const ModalModel& model = *bridge.model;
  const OutputChannels& channels =
      *model.channels_of(detail.output_from_end ? Effect::output : Effect::moment);
  const std::vector<Location>& sections = channels.locations;
  std::size_t first = sections.size() - detail.output_from_end.value_or(1);
  std::size_t second = first;
  if (detail.output_from_end) {
    x_ = sections[first].x;
    to_mpa_ *= model.imported->spatial->outputs[first].second;
  } else {
    x_ = corresponding(detail.x, study.layout.ends_and_supports,
                       bridge.structure->ends_and_supports());
    first = std::ranges::upper_bound(sections, x_ + position_tolerance, {}, &Location::x) -
            sections.begin() - 1;
    second = std::min(first + 1, second);
    before_ = std::max(0.0, x_ - sections[first].x);
    after_ = sections[second].x - x_;
  }
  const double share = first == second ? 0 : before_ / (before_ + after_);
  const auto between = [&](const auto& value_at) {
    return std::lerp(static_cast<double>(value_at(first)), static_cast<double>(value_at(second)),
                     share);
  };

  std::vector<double> static_shares;
  for (std::size_t m = 0; m < model.modes(); ++m) {
    const double stress =
        to_mpa_ * between([&](std::size_t i) { return channels.modal[i * model.modes() + m]; });
    weights_.push_back(static_cast<float>(stress));
    static_shares.push_back(stress / std::pow(model.frequencies[m], 2));
  }
  if (study.fatigue.stresses == StressSource::code) weights_.clear();
  for (auto track = model.tracks.begin(); const Curves& all : channels.corrections) {
    Curves& own = corrections_.emplace_back(1, all.breaks());
    for (std::size_t piece = 0; piece < own.pieces(); ++piece) {
      own.add_cubic(piece, 0, all.cubic(piece, first), to_mpa_ * (1 - share));
      own.add_cubic(piece, 0, all.cubic(piece, second), to_mpa_ * share);
    }
    if (weights_.empty()) add_combinations(own, track->shapes, static_shares);
    rail_shifts_.push_back(track++->rail_shifts);
  }
  for (auto range = lm71_ranges_.begin();
       const auto load : {&StaticRanges::lm71, &StaticRanges::on_one_track}) {
    *range++ = std::abs(to_mpa_) * between([&](std::size_t i) {
                 const auto [low, high] = channels.lm71.ranges[i].*load;
                 return high - low;
               });
  }
  lm71_ranges_[1] = std::min(lm71_ranges_[1], lm71_ranges_[0]);  // which may be SW/0's
}

std::vector<float> StressGauge::corrections(const Passage& passage, std::size_t track,
                                            const Train& train, Grid grid, std::size_t rows) const {
  const Curves line = by_distance(corrections_[track], passage.backwards);
  std::vector<float> stresses = tabulate(line, train, grid, rows);
  for (std::size_t row = 0; row < rows; ++row) stresses[row] = stresses[row * line.stride()];
  stresses.resize(rows);
  if (std::min(before_, after_) <= position_tolerance) return stresses;

  const auto [rise, fall] =
      passage.backwards ? std::pair(after_, before_) : std::pair(before_, after_);
  const double height =
      to_mpa_ * rise * fall / (rise + fall) / static_cast<double>(rail_shifts_[track].size());
  for (const double shift : rail_shifts_[track]) {
    for (auto load = train.loads.begin(); const double position : train.positions) {
      const double at_detail = position + passage.distance_to(x_ + shift);
      const int end = std::min(grid.row_at_or_after(at_detail + fall), static_cast<int>(rows));
      for (int row = std::max(0, grid.row_at_or_after(at_detail - rise)); row < end; ++row) {
        const double past = grid.travelled(row) - at_detail;
        stresses[row] +=
            static_cast<float>(*load * height * (1 - std::max(-past / rise, past / fall)));
      }
      ++load;
    }
  }
  return stresses;
}

}  // namespace viaduct::bridge
