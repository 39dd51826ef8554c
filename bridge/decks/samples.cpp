// Draws the samples of a study.
#include "bridge/decks/samples.hpp"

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

}  // namespace viaduct::bridge
