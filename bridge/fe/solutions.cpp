// A model's modes and static load cases in SI.
#include "bridge/fe/solutions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "base/numerics.hpp"

namespace viaduct::bridge {
namespace {

Vector3 vector_at(std::span<const float> field, fe::Node node) {
  if (field.empty()) return {NAN, NAN, NAN};
  const std::span own = field.subspan(std::size_t{3} * node, 3);
  return {own[0], own[1], own[2]};
}

double si_factor(fe::Dimension dimension, fe::Units units) {
  constexpr std::array powers_of_length{-2, 0, 1, -1, 0};
  return units.newtons *
         std::pow(units.metres, powers_of_length.at(static_cast<std::size_t>(dimension)));
}

}  // namespace

Solutions::Solutions(const PlacedMesh& placed, const fe::Results& results,
                     std::span<const double> modal_masses)
    : placed_(&placed) {
  const fe::Units units = placed.units;
  for (auto mass = modal_masses.begin(); const auto& [number, mode] : results.modes) {
    modes_.push_back({number, &mode, two_pi * mode.frequency_hz,
                      1 / (units.metres * std::sqrt(*mass++ * units.kilograms()))});
  }
  std::ranges::stable_sort(modes_, {}, &Mode::frequency);
  for (const auto& [number, load_case] : results.load_cases)
    load_cases_.push_back({number, &load_case});
}

const fe::Solution& Solutions::solution(std::size_t column) const {
  if (column < modes_.size()) return *modes_[column].given;
  return *load_cases_[column - modes_.size()].given;
}

bool Solutions::has_rotations(fe::Node node) const {
  return std::ranges::none_of(modes_, [=](const Mode& mode) {
    return std::isnan(norm(vector_at(mode.given->rotations, node)));
  });
}

std::array<Vector3, 2> Solutions::motion(std::size_t column, fe::Node node) const {
  const SiteAxes& axes = placed_->axes;
  const Vector3 rotation = axes.direction(vector_at(solution(column).rotations, node));
  return {scale(column) * placed_->units.metres *
              axes.direction(vector_at(solution(column).translations, node)),
          std::isnan(rotation.x) ? Vector3() : scale(column) * rotation};
}

double Solutions::flexibility(fe::Node node) const {
  double sum = 0;
  for (std::size_t m = 0; m < modes_.size(); ++m)
    sum += std::pow(motion(m, node)[0].z / modes_[m].frequency, 2);
  return sum;
}

SolutionRow Solutions::no_reaction() const {
  SolutionRow row = zeros();
  for (std::size_t column = modes_.size(); column < first_rigid_column(); ++column) {
    if (solution(column).reactions.empty()) row[column] = NAN;
  }
  return row;
}

const Solutions::NodeRows& Solutions::rows_of(fe::Node node) {
  const auto [entry, is_new] = known_.try_emplace(node);
  if (!is_new) return entry->second;
  entry->second.fill(zeros());
  auto& [deflection, along_x, along_y] = entry->second;
  const std::size_t rigid = first_rigid_column();
  for (std::size_t column = 0; column < rigid; ++column) {
    const auto [translation, rotation] = motion(column, node);
    if (column < modes_.size() && std::isnan(translation.z)) {
      throw InputError("mode {} has no displacement of {}; save the modes at all nodes of the deck",
                       modes_[column].number, placed_->node_text(node));
    }
    deflection[column] = -translation.z;
    along_x[column] = rotation.y;
    along_y[column] = -rotation.x;
  }
  deflection[rigid] = along_x[rigid + 1] = along_y[rigid + 2] = 1;
  deflection[rigid + 1] = placed_->points[node].x;
  deflection[rigid + 2] = placed_->points[node].y;
  return entry->second;
}

SolutionRow Solutions::deflection(const Interpolation& interpolation) {
  SolutionRow sum = zeros();
  for (const auto& [node, weight, lever] : interpolation) {
    const auto& [own, along_x, along_y] = rows_of(node);
    sum += weight * (own + lever.x * along_x + lever.y * along_y);
  }
  return sum;
}

SolutionRow Solutions::value(fe::Site site, fe::Component component) const {
  SolutionRow row = zeros();
  for (std::size_t column = 0; column < first_rigid_column(); ++column) {
    const auto at_site = solution(column).values.find(site);
    const bool has_site = at_site != solution(column).values.end();
    if (has_site && at_site->second.contains(component.name)) {
      row[column] = scale(column) * si_factor(component.dimension, placed_->units) *
                    at_site->second.at(component.name);
      continue;
    }
    row[column] = NAN;
    if (column >= modes_.size()) continue;
    throw InputError("mode {} has no {} at {} {}; {}", modes_[column].number, component.name,
                     site.kind == fe::Site::Kind::node ? "node" : "element", site.id,
                     has_site ? fmt::format("there it has {}",
                                            fmt::join(std::views::keys(at_site->second), ", "))
                              : "save stresses or forces there with the modes");
  }
  return row;
}

Wrench Solutions::wrench_of(const fe::NodalForce& given, double factor) const {
  const auto in_si = [&](const std::array<float, 3>& own) {
    return factor * placed_->units.newtons * placed_->axes.direction({own[0], own[1], own[2]});
  };
  return {in_si(given.force), placed_->units.metres * in_si(given.moment)};
}

std::vector<double> Solutions::modal_response(const fe::LoadCase& load_case) const {
  std::vector<double> coordinates(modes_.size());
  for (const fe::NodalForce& load : load_case.loads) {
    const auto [force, moment] = wrench_of(load);
    for (std::size_t m = 0; m < modes_.size(); ++m) {
      const auto [translation, rotation] = motion(m, load.node);
      coordinates[m] +=
          (dot(force, translation) + dot(moment, rotation)) / std::pow(modes_[m].frequency, 2);
    }
  }
  return coordinates;
}

}  // namespace viaduct::bridge
