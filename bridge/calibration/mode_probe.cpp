// A model's modes as sensors would see them.
#include "bridge/calibration/mode_probe.hpp"

#include <algorithm>
#include <cmath>

#include "bridge/identification/pairing.hpp"

namespace viaduct::bridge {
namespace {

void sort_distinct(std::vector<double>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

std::size_t nearest_point(const ModalModel& model, Location place) {
  const std::vector<Location>& points = model.points.locations;
  return std::ranges::min_element(points, {},
                                  [=](Location point) {
                                    return std::hypot(point.x - place.x,
                                                      point.offset - place.offset);
                                  }) -
         points.begin();
}

// Two spare modes let a mode be followed when another comes down past it.
ModeProbe::ModeProbe(const Study& study, const SharedModel& imported,
                     std::vector<std::optional<Location>> sensors)
    : study_(study), sensors_(std::move(sensors)) {
  constexpr int spare_modes = 2;
  study_.analysis.method = Method::modal;
  study_.analysis.track_defects = false;
  study_.attachments.clear();
  const BridgeSample own = ModalModelCache(study, imported).analyse(study.mean);
  cutoff_hz_ = own.highest_frequency() / two_pi;
  if (!imported) {
    study_.analysis.modes = own.model->choice().lowest + spare_modes;
    add_points(*own.model);
  }
  deck_.emplace(study_, imported);
  const BridgeSample mean = bridge(study_.mean);
  fundamental_ = mean.model->fundamental;
  reference_ = modes_of(mean);
}

void ModeProbe::add_points(const ModalModel& model) {
  constexpr int in_a_span = 12;
  std::vector<double>& points = study_.analysis.points;
  std::vector<double>& offsets = study_.analysis.offsets;
  const std::vector<double>& marks = study_.layout.ends_and_supports;
  for (std::size_t span = 1; span < marks.size(); ++span) {
    for (int i = 0; i < in_a_span; ++i)
      points.push_back(std::lerp(marks[span - 1], marks[span], (i + 0.5) / in_a_span));
  }
  const auto [left, right] = std::ranges::minmax(model.points.locations, {}, &Location::offset);
  if (study_.twists()) offsets = {left.offset, right.offset};
  for (const std::optional<Location>& sensor : sensors_) {
    if (sensor) points.push_back(sensor->x);
    if (sensor && study_.twists()) offsets.push_back(sensor->offset);
  }
  sort_distinct(points);
  sort_distinct(offsets);
}

std::vector<ProbedMode> ModeProbe::modes_of(const BridgeSample& bridge) const {
  const ModalModel& model = *bridge.model;
  std::vector<ProbedMode> modes(model.modes());
  for (std::size_t m = 0; m < modes.size(); ++m) {
    ProbedMode& mode = modes[m];
    mode.hz = bridge.frequency(m) / two_pi;
    double largest = std::numeric_limits<double>::min();
    for (std::size_t point = 0; point < model.points.locations.size(); ++point)
      largest = std::max(
          largest,
          std::abs(mode.everywhere.emplace_back(model.points.modal[point * modes.size() + m])));
    for (const std::optional<Location>& sensor : sensors_)
      mode.at_sensors.push_back(sensor ? mode.everywhere[nearest_point(model, *sensor)] / largest
                                       : NAN);
  }
  return modes;
}

// Where the points have changed, as an imported deck's do with its modes, the order must serve.
std::vector<ProbedMode> ModeProbe::modes(const Properties& properties) {
  const std::vector<ProbedMode> own = modes_of(bridge(properties));
  const auto partners =
      nearest_pairs(reference_.size(), own.size(), [&](std::size_t one, std::size_t other) {
        const std::vector<double>& shape = reference_[one].everywhere;
        if (shape.size() != own[other].everywhere.size()) return one == other ? 0.0 : 1.0;
        return 1 - assurance(shape, own[other].everywhere);
      });
  std::vector<ProbedMode> followed;
  followed.reserve(partners.size());
  for (const std::optional<std::size_t> partner : partners)
    followed.push_back(partner ? own[*partner] : reference_[followed.size()]);
  return followed;
}

}  // namespace viaduct::bridge
