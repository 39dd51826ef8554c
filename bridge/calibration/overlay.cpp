// Computes a measured passage, and lays it over the record.
//
// A record does not say when the train came, on which track or from which end, nor which way its
// sensor points, and the speed is known to about 1 %. The best correlation decides them all.
#include "bridge/calibration/overlay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bridge/calibration/mode_probe.hpp"
#include "bridge/records/filters.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

/// One sensor during one passage.
struct Sighting {
  const Record* record;
  const MeasuredPassage* passage;
  std::size_t sensor;
  Location place;

  [[nodiscard]] double peak() const { return passage->peaks[sensor]; }
};

std::vector<Sighting> strongest_sightings(std::span<const Record> records,
                                          std::span<const std::string> names,
                                          std::span<const std::optional<Location>> places) {
  constexpr std::size_t most = 4;
  std::vector<Sighting> all;
  for (const Record& record : records) {
    for (const MeasuredPassage& passage : record.passages) {
      std::optional<Sighting> best;
      for (std::size_t sensor = 0;
           record.train && passage.speed_kmh && sensor < record.sensors.size(); ++sensor) {
        const auto& place =
            places[std::ranges::find(names, record.sensors[sensor].name) - names.begin()];
        if (place && (!best || passage.peaks[sensor] > best->peak()))
          best = {&record, &passage, sensor, *place};
      }
      if (best) all.push_back(*best);
    }
  }
  std::ranges::stable_sort(all, std::greater(), &Sighting::peak);
  all.resize(std::min(all.size(), most));
  return all;
}

/// From the first axle's entry. An axle with no load keeps the crossing going while the deck rings.
std::vector<float> acceleration_at(const BridgeSample& bridge, std::size_t point, Train train,
                                   Route route, double speed, double step_s, std::size_t steps) {
  constexpr std::size_t substeps = 8;
  const ModalModel& model = *bridge.model;
  train.positions.push_back(
      std::max(train.length() + 1, speed * step_s * static_cast<double>(steps)));
  train.loads.push_back(0);
  const double step = speed * step_s / substeps;
  Motion motion;
  trace(bridge, tabulate_forces(Passage(model.tracks[route.track], route.backwards), train, step),
        step, speed, motion);
  const double factor =
      bridge.load_factor * to_si(bridge, Effect::acceleration) / std::pow(motion.time_step, 2);
  const double* const shapes = &model.points.modal[point * model.modes()];
  std::vector<float> values(steps * substeps);
  for (std::size_t row = 0; row < values.size(); ++row) {
    const float* const modes = &motion.accelerations.values[row * motion.accelerations.width];
    values[row] =
        static_cast<float>(factor * std::inner_product(shapes, shapes + model.modes(), modes, 0.0));
  }
  return decimated(values, substeps);
}

/// Where a computed history fits a measured one best.
struct Alignment {
  std::vector<float> computed;
  std::ptrdiff_t delay = 0;
  double correlation = 0;  ///< with its sign

  void offer(std::vector<float> other, std::span<const float> measured) {
    const auto size = std::ssize(measured);
    const double length =
        std::sqrt(std::inner_product(other.begin(), other.end(), other.begin(), 1e-30));
    bool is_better = computed.empty();
    for (std::ptrdiff_t own = -size / 4; own < size / 2; ++own) {
      const double product =
          std::transform_reduce(measured.begin() + std::max<std::ptrdiff_t>(0, own),
                                measured.end() + std::min<std::ptrdiff_t>(0, own),
                                other.begin() + std::max<std::ptrdiff_t>(0, -own), 0.0F) /
          length;
      if (std::abs(product) > std::abs(correlation))
        std::tie(delay, correlation, is_better) = std::tuple(own, product, true);
    }
    if (is_better) computed = std::move(other);
  }

  [[nodiscard]] std::vector<float> aligned() const {
    std::vector<float> values(computed.size());
    for (std::ptrdiff_t row = std::max<std::ptrdiff_t>(0, delay);
         row < std::ssize(values) + std::min<std::ptrdiff_t>(0, delay); ++row)
      values[row] = std::copysign(1.0F, static_cast<float>(correlation)) * computed[row - delay];
    return values;
  }
};

Overlay overlay_of(const Study& study, const BridgeSample& bridge, const Sighting& seen) {
  constexpr double readings_in_a_period = 8, after_the_train_s = 5, speed_step = 0.0025;
  constexpr std::size_t max_rows = 6000;
  const Record& record = *seen.record;
  const Train train = study.spreads_on_deck() ? *record.train : study.spread.of(*record.train);
  const double speed = *seen.passage->speed_kmh * kmh;
  const auto factor = std::max<std::size_t>(
      1, static_cast<std::size_t>(record.rate_hz / record.low_pass_hz / readings_in_a_period));
  ReadingRange range = seen.passage->stretch;
  const double seconds = bridge.crossing_seconds(train, speed) + after_the_train_s;
  range.end = std::min(range.end,
                       range.begin + std::min(max_rows * factor,
                                              static_cast<std::size_t>(seconds * record.rate_hz)));
  Overlay overlay{record.name,
                  record.sensors[seen.sensor].name,
                  train.name,
                  *seen.passage->speed_kmh,
                  record.time_s(range.begin),
                  record.time_s(factor),
                  decimated(record.sensors[seen.sensor].during(range), factor),
                  {},
                  code_factors(study, bridge).track_defects};
  low_pass(overlay.measured, 1 / overlay.step_s, record.low_pass_hz);
  Alignment best;
  for (std::size_t route = 0; std::cmp_less(route, 2 * study.layout.tracks); ++route) {
    for (int change = -4; change <= 4; ++change) {
      std::vector<float> own = acceleration_at(
          bridge, nearest_point(*bridge.model, seen.place), train, {route / 2, route % 2 == 1},
          speed * (1 + change * speed_step), overlay.step_s, overlay.measured.size());
      low_pass(own, 1 / overlay.step_s, record.low_pass_hz);
      best.offer(std::move(own), overlay.measured);
    }
  }
  overlay.computed = best.aligned();
  return overlay;
}

}  // namespace

std::optional<double> Overlay::size_ratio() const {
  constexpr double alike = 0.6;
  const std::vector<double> seen(measured.begin(), measured.end());
  const std::vector<double> own(computed.begin(), computed.end());
  return assurance(own, seen) > alike ? std::optional(fitting_scale(own, seen)) : std::nullopt;
}

// One train may be heavier than its table says, so several need less excess than one. A passage
// without the computed form may be mostly the noise of wheels and rails, and counts only if it is
// strong.
const Overlay* larger_than_model(std::span<const Overlay> overlays, double limit_ms2) {
  constexpr double of_one = 1.25, of_several = 1.08, notable_share = 0.2;
  std::vector<const Overlay*> larger;
  for (const Overlay& own : overlays) {
    const std::optional<double> ratio = own.size_ratio();
    const double allowed = std::max(notable_share * limit_ms2,
                                    of_one * own.track_defects * Overlay::peak_of(own.computed));
    if (ratio ? *ratio > of_one : Overlay::peak_of(own.measured) > allowed) return &own;
    if (ratio > of_several) larger.push_back(&own);
  }
  return larger.size() > 1 ? larger.front() : nullptr;
}

const Overlay* far_smaller_than_model(std::span<const Overlay> overlays) {
  constexpr double least_ratio = 1.0 / 3;
  const auto found = std::ranges::find_if(overlays, [](const Overlay& own) {
    return std::abs(own.size_ratio().value_or(1)) < least_ratio;
  });
  return found == overlays.end() ? nullptr : &*found;
}

double Overlay::peak_of(std::span<const float> history) {
  const auto [low, high] = std::ranges::minmax(history);
  return std::max(-low, high);
}

std::vector<Overlay> overlays_of(const Study& study, const SharedModel& imported,
                                 std::span<const Record> records,
                                 std::span<const std::string> names,
                                 std::span<const std::optional<Location>> places) {
  const std::vector<Sighting> sightings = strongest_sightings(records, names, places);
  if (sightings.empty()) return {};
  const BridgeSample bridge =
      ModeProbe(study, imported, {places.begin(), places.end()}).bridge(study.mean);
  std::vector<Overlay> overlays;
  overlays.reserve(sightings.size());
  for (const Sighting& seen : sightings) overlays.push_back(overlay_of(study, bridge, seen));
  return overlays;
}

}  // namespace viaduct::bridge
