// modes.csv and shapes.csv.
#include "bridge/output/mode_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bridge/decks/mesh.hpp"
#include "formats/csv_writer.hpp"

namespace viaduct::bridge {
namespace {

constexpr double rows_per_half_wave = 32;
constexpr double min_gap = 1e-4, beside_a_jump = 1e-6;

bool jumps_at(const Curves& shapes, double x) {
  const std::vector<double> sizes = shapes.amplitudes();
  for (std::size_t mode = 0; mode < sizes.size(); ++mode) {
    if (std::abs(shapes.value(mode, x + beside_a_jump) - shapes.value(mode, x - beside_a_jump)) >
        1e-3 * std::ranges::max(sizes))
      return true;
  }
  return false;
}

/// Even between the places where a shape may have a kink. A jump has a row on each side.
std::vector<double> rows_along(const BridgeSample& bridge, const Track& track) {
  std::vector<double> kinks = track.corners();
  for (const Support& support : bridge.structure->supports) {
    if (support.x > track.shapes.start() && support.x < track.shapes.end())
      kinks.push_back(support.x);
  }
  std::ranges::sort(kinks);
  const double spacing = bridge.model->resolution.half_wave / rows_per_half_wave;
  std::vector<double> x{kinks.front()};
  for (const double end : kinks) {
    const double start = x.back();
    const int count = end - start < min_gap ? 0 : 4 * pieces((end - start) / 4, spacing);
    for (int i = 1; i <= count; ++i)
      x.push_back(std::lerp(start, end, static_cast<double>(i) / count));
    if (count == 0 || end > kinks.back() - min_gap || !jumps_at(track.shapes, end)) continue;
    x.back() = end - beside_a_jump;
    x.push_back(end + beside_a_jump);
  }
  return x;
}

/// Each mode's largest size in the rows. One that leaves the tracks still takes the others'.
std::vector<double> scales_of(const BridgeSample& bridge) {
  std::vector<double> sizes(bridge.model->modes());
  for (const Track& track : bridge.model->tracks) {
    for (const double x : rows_along(bridge, track)) {
      std::ranges::transform(
          sizes, track.shapes.values(x), sizes.begin(),
          [](double most, double value) { return std::max(most, std::abs(value)); });
    }
  }
  const double largest = std::ranges::max(sizes);
  std::ranges::replace_if(
      sizes, [=](double size) { return size < 1e-5 * largest; }, largest);
  return sizes;
}

std::string shape_table(const Track& track, std::span<const double> rows,
                        std::span<const double> scales) {
  CsvWriter csv;
  const auto name_columns = [&](std::string_view line) {
    for (std::size_t m = 0; m < scales.size(); ++m) csv.text(fmt::format("{}_{}", line, m + 1));
  };
  const auto write_values = [&](const Curves& shapes, double x) {
    constexpr double rounding = 1e-7;  // at a support
    for (auto scale = scales.begin(); const double value : shapes.values(x)) {
      const double size = value / *scale++;
      csv.number(static_cast<float>(std::abs(size) < rounding ? 0 : size));
    }
  };
  csv.text("x_m");
  name_columns("mode");
  if (!track.sleeper_ends.empty()) std::ranges::for_each(std::array{"left", "right"}, name_columns);
  csv.end_row();
  for (const double x : rows) {
    csv.number(static_cast<float>(x));
    write_values(track.shapes, x);
    for (const Curves& end : track.sleeper_ends)
      write_values(end, std::clamp(x, end.start(), end.end()));
    csv.end_row();
  }
  return csv.take_rows();
}

}  // namespace

std::vector<double> modal_masses(const BridgeSample& bridge) {
  std::vector<double> masses = scales_of(bridge);
  for (double& mass : masses) mass = bridge.mass / (mass * mass);
  return masses;
}

std::vector<double> next_frequencies(const ModalModel& model) {
  const ModeList& known = model.known_modes;
  const std::size_t after = model.choice().lowest;
  const double last =
      known.frequencies.size() > after ? known.frequencies[after] : known.next_frequency;
  if (!std::isnormal(last)) return {};
  std::vector<double> next(model.frequencies.begin() + 1, model.frequencies.end());
  next.push_back(last);
  return next;
}

void write_mode_tables(const BridgeSample& bridge, ResultFiles& folder) {
  const ModalModel& model = *bridge.model;
  const std::vector<double> scales = scales_of(bridge);
  CsvWriter csv;
  const std::vector<double> masses = modal_masses(bridge);
  const std::vector<double> next = next_frequencies(model);
  csv.cells("mode,frequency_hz,modal_mass_kg,damping_percent");
  if (!next.empty()) csv.text("next_frequency_hz");
  csv.end_row();
  for (std::size_t m = 0; m < model.modes(); ++m) {
    csv.number(m + 1).number(static_cast<float>(bridge.frequency(m) / two_pi));
    csv.number(static_cast<float>(masses[m]));
    csv.number(static_cast<float>(100 * bridge.damping_of(m)));
    if (!next.empty()) csv.number(static_cast<float>(bridge.scale * next[m] / two_pi));
    csv.end_row();
  }
  folder.write("modes.csv", csv.take_rows());

  for (const Track& track : model.tracks) {
    const char* name = &track == &model.tracks.front() ? "shapes.csv" : "shapes_2.csv";
    folder.write(name, shape_table(track, rows_along(bridge, track), scales));
  }
}

}  // namespace viaduct::bridge
