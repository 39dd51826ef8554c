// Draws the samples of a study.
#include "bridge/decks/samples.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "bridge/decks/deck_kind.hpp"

namespace viaduct::bridge {
namespace {

double drawn_share(const Study& study, std::int64_t sample, std::size_t variable) {
  const std::uint32_t stream = study.variables[variable].parameter.stream();
  switch (study.reliability_options.scheme) {
    case Scheme::latin_hypercube:
      return latin_draw(study.seed, sample, stream, study.reliability_options.samples);
    case Scheme::sobol:
      return sobol_draw(study.seed, sample, variable);
    default:
      return uniform_draw(study.seed, sample, stream);
  }
}

}  // namespace

std::optional<InvalidGeometry> find_invalid_geometry(const Study& study,
                                                     const Properties& properties) {
  for (const auto& [parameter, distribution] : study.variables) {
    if (auto reason = impossibility(parameter.property, *properties[parameter]))
      return InvalidGeometry{parameter, std::move(*reason)};
  }
  return kind_of(study.layout).find_invalid(study.layout, properties);
}

Properties draw_sample(const Study& study, std::int64_t sample, std::span<const double> given) {
  Normals normals(study.variables.size());
  for (std::size_t i = 0; i < normals.size(); ++i)
    normals[i] = normal_quantile(drawn_share(study, sample, i));
  Properties properties = properties_at(study, std::move(normals), given);
  if (const auto invalid = find_invalid_geometry(study, properties)) {
    throw InputError("{}: in sample {}, {}; use less spread{}",
                     *study.origins.properties[invalid->parameter], sample, invalid->reason,
                     properties[invalid->parameter] > 0
                         ? ""
                         : ", or a lognormal distribution, or cut it off with low");
  }
  return properties;
}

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

}  // namespace

std::optional<Properties> most_flexible(const Study& study, std::span<const double> given) {
  const auto stiffens = [&](const Variable& own) {
    return power_of(own.parameter.property, study) != 0;
  };
  if (std::ranges::none_of(study.variables, stiffens)) return std::nullopt;
  const auto stiffness_of = [&](const Properties& own) { return log_stiffness(study, own); };
  if (const std::size_t width = std::ranges::count(study.variables, false, &Variable::is_drawn)) {
    std::optional<Properties> least;
    for (std::size_t row = 0; row < std::min<std::size_t>(study.samples, given.size() / width);
         ++row) {
      Properties own =
          draw_sample(study, static_cast<std::int64_t>(row), given.subspan(row * width, width));
      if (!least || stiffness_of(own) < stiffness_of(*least)) least = std::move(own);
    }
    return least;
  }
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
