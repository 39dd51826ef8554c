// The bridges at the edge of what a verdict covers.
#include "bridge/decks/extreme_samples.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "bridge/decks/samples.hpp"

namespace viaduct::bridge {
namespace {

/// The power with which a property stiffens a deck's end, roughly. It only steers a search.
double power_of(Property property, const Study& study) {
  using enum Property;
  if (property == stiffness || property == modulus || property == stiffness_factor) return 1;
  if (property == first_frequency) return 2;
  if (property == span) return -3;
  if (property == shear_stiffness || property == rotational_stiffness ||
      property == support_stiffness)
    return 0.1;
  return property == mass && study.mean[first_frequency] ? 1 : 0;
}

double log_stiffness(const Study& study, const Properties& properties) {
  constexpr double least = 1e-30;
  double sum = 0;
  for (const Variable& variable : study.variables)
    sum += power_of(variable.parameter.property, study) *
           std::log(std::max(*properties[variable.parameter], least));
  return sum;
}

bool has_random_stiffness(const Study& study) {
  return std::ranges::any_of(study.variables, [&](const Variable& own) {
    return power_of(own.parameter.property, study) != 0;
  });
}

std::size_t columns_of_file(const Study& study) {
  return std::ranges::count(study.variables, false, &Variable::is_drawn);
}

std::int64_t rows_of_file(const Study& study, std::span<const double> given) {
  return given.empty()
             ? 0
             : std::min<std::int64_t>(study.samples, given.size() / columns_of_file(study));
}

/// The rows with the lowest and the highest value. There must be one.
std::pair<std::int64_t, std::int64_t> ends_of_column(const Study& study,
                                                     std::span<const double> given,
                                                     std::size_t column) {
  const std::size_t width = columns_of_file(study);
  const auto [lowest, highest] =
      std::ranges::minmax(std::views::iota(std::int64_t{0}, rows_of_file(study, given)), {},
                          [&](std::int64_t row) { return given[row * width + column]; });
  return {lowest, highest};
}

std::set<std::int64_t> numbers_of_extreme_rows(const Study& study, std::span<const double> given) {
  std::set<std::int64_t> rows;
  if (given.empty()) return rows;
  for (std::size_t column = 0; column < columns_of_file(study); ++column) {
    const auto [lowest, highest] = ends_of_column(study, given, column);
    rows.insert({lowest, highest});
  }
  if (!has_random_stiffness(study)) return rows;
  std::array<std::pair<double, std::int64_t>, 6> highest;  // of each measure and of its negative
  highest.fill({-HUGE_VAL, 0});
  for (std::int64_t row = 0; row < rows_of_file(study, given); ++row) {
    const Properties own = properties_of_row(study, given, row);
    const double stiffness = log_stiffness(study, own);
    const double span = std::log(own[{Property::span, 1}].value_or(1));
    const double mass = std::log(own[{Property::mass, 1}].value_or(1));
    const double depth_over_span = stiffness - span;  // that its ends allow
    const double frequency_over_band = stiffness + 0.4 * span - mass;
    for (auto* best = highest.data();
         const double measure : {stiffness, depth_over_span, frequency_over_band}) {
      for (const double value : {measure, -measure}) {
        if (value > best->first) *best = {value, row};
        ++best;
      }
    }
  }
  for (const auto& [value, row] : highest) rows.insert(row);
  return rows;
}

}  // namespace

std::pair<double, double> likely_range(const Study& study, std::span<const double> given,
                                       Parameter parameter) {
  constexpr double likely_within = 4;
  for (std::size_t column = 0; const auto& [own, distribution] : study.variables) {
    const bool is_it = own == parameter || own == Parameter(parameter.property);
    if (is_it && distribution)
      return {distribution->at(-likely_within), distribution->at(likely_within)};
    if (is_it && !given.empty()) {
      const auto [lowest, highest] = ends_of_column(study, given, column);
      const std::size_t width = columns_of_file(study);
      return {given[lowest * width + column], given[highest * width + column]};
    }
    if (!distribution) ++column;
  }
  const double value = study.mean[parameter].value_or(0);
  return {value, value};
}

Properties properties_of_row(const Study& study, std::span<const double> given, std::int64_t row) {
  const std::size_t width = columns_of_file(study);
  return draw_sample(study, row, given.subspan(row * width, width));
}

std::vector<SolvedRow> extreme_rows(const Study& study, const BridgeSample& mean,
                                    std::span<const double> given) {
  std::vector<SolvedRow> rows;
  for (const std::int64_t number : numbers_of_extreme_rows(study, given)) {
    const Properties properties = properties_of_row(study, given, number);
    try {
      rows.push_back({number, properties,
                      ModalModelCache(study, mean.model, ChannelChoice::all).analyse(properties)});
    } catch (const InputError&) {
      continue;  // the run ends at this row, and names it
    }
  }
  return rows;
}

std::optional<Properties> most_flexible(const Study& study) {
  if (columns_of_file(study) > 0 || !has_random_stiffness(study)) return std::nullopt;
  const auto stiffness_of = [&](const Properties& own) { return log_stiffness(study, own); };
  Normals point(study.variables.size());
  Normals losses = point;
  const double middle = stiffness_of(properties_at(study, point, {}));
  double largest = 1e-12;
  for (std::size_t i = 0; i < point.size(); ++i) {
    point[i] = 1;
    losses[i] = middle - stiffness_of(properties_at(study, point, {}));
    largest = std::max(largest, std::abs(losses[i]));
    point[i] = 0;
  }
  const double index = study.reliability_options.target_index.value_or(usual_target_index);
  std::ranges::transform(losses, point.begin(),
                         [=](double loss) { return index * loss / largest; });
  return properties_at(study, point, {});
}

}  // namespace viaduct::bridge
