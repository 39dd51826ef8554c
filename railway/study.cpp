// Drawing the samples of a study.
#include "railway/study.hpp"

#include <utility>

#include "base/error.hpp"

namespace viaduct {

std::vector<Route> Study::routes() const {
  std::vector<Route> all;
  for (std::size_t track = 0; std::cmp_less(track, layout.tracks); ++track) {
    all.push_back({track, track == 1});
    if (both_directions) all.push_back({track, track != 1});
  }
  return all;
}

std::string Study::name_of(Parameter parameter) const {
  return parameter.property == Property::solver_parameter ? solver->parameters[parameter.item - 1]
                                                          : parameter.name();
}

Properties draw_sample(const Study& study, std::int64_t sample, std::span<const double> given) {
  Properties properties = study.mean;
  auto next_given = given.begin();
  for (const auto& [parameter, distribution] : study.variables) {
    const double value =
        distribution ? distribution->quantile(uniform_draw(study.seed, sample, parameter.stream()))
                     : *next_given++;
    if (const auto reason = impossibility(parameter.property, value)) {
      throw InputError("{}: in sample {}, {}; use less spread{}",
                       *study.origins.properties[parameter], sample, *reason,
                       value > 0 ? "" : ", or a lognormal distribution");
    }
    properties.set(parameter, value);
  }
  if (const auto misfit = find_misfit(study.layout, properties)) {
    throw InputError("{}: in sample {}, {}; use less spread",
                     *study.origins.properties[misfit->parameter], sample, misfit->reason);
  }
  return properties;
}

Properties with_values(const Study& study, std::span<const double> values) {
  Properties properties = study.mean;
  for (std::size_t i = 0; i < values.size(); ++i) {
    properties.set(study.variables[i].parameter, values[i]);
  }
  return properties;
}

}  // namespace viaduct
