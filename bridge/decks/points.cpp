// The points at which a deck's peaks are sought, and what a peak there tells of the rest.
#include "bridge/decks/points.hpp"

#include <cblas.h>

#include <algorithm>
#include <cmath>

#include "fortran_bridge/fortran_bridge.h"

namespace viaduct::bridge {
namespace {

OutputChannels points_on(std::span<const double> offsets, std::span<const double> places,
                         const std::function<Curves(double)>& shapes_at) {
  OutputChannels points;
  for (const double offset : offsets) {
    const Curves line = shapes_at(offset);
    for (const double x : places) {
      points.locations.push_back({x, offset});
      const std::vector<double> values = line.values(std::clamp(x, line.start(), line.end()));
      points.modal.insert(points.modal.end(), values.begin(), values.end());
    }
  }
  return points;
}

bool is_mirrored(std::vector<double> places, double length) {
  std::ranges::sort(places);
  return std::equal(places.begin(), places.end(), places.rbegin(),
                    [=](double a, double b) { return std::abs(a + b - length) < 1e-6; });
}

/// Whether each mode is even or odd at the points, which lie line by line at so many places each.
/// The ends are left out, since a shape may jump there.
bool has_mirrored_shapes(const ModalModel& model, std::size_t places, Mirror mirror) {
  const OutputChannels& points = model.points;
  const double tolerance = 1e-4 * std::ranges::max(model.amplitudes());
  const std::size_t lines = points.locations.size() / places;
  for (std::size_t mode = 0; mode < model.modes(); ++mode) {
    const auto at = [&](std::size_t line, std::size_t place) {
      return points.modal[(line * places + place) * model.modes() + mode];
    };
    double if_even = 0;
    double if_odd = 0;
    for (std::size_t i = 0; i < lines * (places - 2); ++i) {
      const std::size_t line = i % lines;
      const std::size_t place = 1 + i / lines;
      const double image = at(mirror.of_sides ? lines - 1 - line : line,
                              mirror.of_ends ? places - 1 - place : place);
      if_even = std::max(if_even, std::abs(at(line, place) - image));
      if_odd = std::max(if_odd, std::abs(at(line, place) + image));
    }
    if (std::min(if_even, if_odd) >= tolerance) return false;
  }
  return true;
}

/// From the model's points over the whole deck, at these offsets and places.
std::vector<Mirror> symmetries_of(const Structure& structure, const Readout& readout,
                                  const ModalModel& model, std::span<const double> offsets,
                                  std::size_t places) {
  const double length = structure.length();
  const bool has_like_ends =
      is_mirrored(structure.ends_and_supports(), length) && is_mirrored(readout.points, length);
  const bool has_like_sides = offsets.size() > 1 &&
                              is_mirrored({offsets.begin(), offsets.end()}, 0) &&
                              is_mirrored(structure.tracks, 0) && is_mirrored(readout.offsets, 0);
  std::vector<Mirror> found;
  for (const Mirror mirror : {Mirror{true, false}, Mirror{false, true}, Mirror{true, true}}) {
    const bool is_possible = (has_like_ends || !mirror.of_ends) &&
                             (has_like_sides || !mirror.of_sides) &&
                             (structure.skew == 0 || mirror.of_ends == mirror.of_sides);
    if (is_possible && has_mirrored_shapes(model, places, mirror)) found.push_back(mirror);
  }
  return found;
}

}  // namespace

void add_points(const Structure& structure, const Readout& readout, std::span<const double> offsets,
                const std::function<Curves(double)>& shapes_at, ModalModel& model) {
  constexpr double max_gain = 3;
  const std::vector<double> places = peak_stations(structure, model);
  model.points = points_on(offsets, places, shapes_at);
  model.symmetries = symmetries_of(structure, readout, model, offsets, places.size());
  if (readout.points.empty() && readout.offsets.empty()) return;

  auto whole_deck = std::make_shared<ModalModel>(model);
  model.points = points_on(readout.offsets.empty() ? offsets : readout.offsets,
                           readout.points.empty() ? places : readout.points, shapes_at);
  if (std::ranges::max(gains_over_peak(model, whole_deck->points.modal)) > max_gain)
    model.whole_deck = std::move(whole_deck);
}

// Least squares write w as Φ'c, and then G is the sum of |c|. What the points cannot see of w stays
// as a remainder, which counts so much that a gain with any is of no use.
std::vector<double> gains_over_peak(const ModalModel& model, std::span<const double> weights) {
  constexpr double unmoved = 1e-4;
  constexpr double ridge = 1e-10;
  constexpr double unseen_gain = 1e4;
  const auto modes = static_cast<int>(model.modes());
  const auto points = static_cast<int>(model.points.locations.size());
  const std::vector<double> amplitudes = model.amplitudes();
  const double largest = std::ranges::max(amplitudes);
  const auto moved_only = [&](std::span<const double> rows) {
    std::vector<double> kept(rows.begin(), rows.end());
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (amplitudes[i % modes] < unmoved * largest) kept[i] = 0;
    }
    return kept;
  };
  const std::vector<double> shapes = moved_only(model.points.modal);

  // Rows that are one longer than the matrix's make its upper triangle a full band.
  const double shift = ridge * points * largest * largest;
  std::vector<double> gram(static_cast<std::size_t>(modes) * (modes + 1));
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, modes, points, 1, shapes.data(), modes, 0,
              gram.data(), modes);
  for (int mode = 0; mode < modes; ++mode) gram[mode * (modes + 1)] += shift;
  const viaduct_bands band{modes, modes, gram.data(), gram.data()};
  std::vector<double> solved = moved_only(weights);
  std::vector<double> gains(weights.size() / modes);
  viaduct_band_deflect(&band, static_cast<int>(gains.size()), solved.data());

  std::vector<double> shares(points);
  for (const double* row = solved.data(); double& gain : gains) {
    cblas_dgemv(CblasRowMajor, CblasNoTrans, points, modes, 1, shapes.data(), modes, row, 1, 0,
                shares.data(), 1);
    gain = cblas_dasum(points, shares.data(), 1) +
           unseen_gain * shift * cblas_dasum(modes, row, 1) / largest;
    row += modes;
  }
  return gains;
}

}  // namespace viaduct::bridge
