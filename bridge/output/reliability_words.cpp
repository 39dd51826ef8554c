// A bridge's reliability in words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "bridge/checks/definitions.hpp"
#include "bridge/output/reliability.hpp"
#include "bridge/output/wording.hpp"
#include "formats/report/summary_parts.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t inputs_shown = 4;

std::string design_point_text(const Study& study, const DesignPoint& point) {
  const std::vector<double> values = values_at(study, point);
  Normals own = point.normals;
  study.dependence.apply(own);
  std::vector<std::pair<double, std::string>> parts;
  for (std::size_t i = 0; const std::string& name : study.variable_names()) {
    parts.emplace_back(std::abs(own[i]), fmt::format("{} {:.4g}", name, values[i]));
    ++i;
  }
  std::ranges::sort(parts, std::greater());
  parts.resize(std::min(parts.size(), inputs_shown));
  return fmt::format("index {:.2f} by FORM, at {}", point.index,
                     fmt::join(std::views::values(parts), ", "));
}

std::string influences_text(const Study& study, const std::vector<Influence>& influences) {
  std::vector<std::string> parts;
  for (const Influence& influence : influences) {
    if (parts.size() == inputs_shown) break;
    parts.push_back(
        fmt::format("{} {:.0f} %", influence_name(study, influence), 100 * influence.total.value));
  }
  return fmt::format("{} (total Sobol indices)", fmt::join(parts, ", "));
}

}  // namespace

std::string plan_text(const Study& study) {
  const std::int64_t trials = study.expected_bridges() - study.samples;
  std::string text = crossings_text(study);
  if (trials > 0) {
    const auto unit = std::llround(std::pow(10, std::floor(std::log10(trials)) - 1));
    text += fmt::format(", then about {} more bridges", grouped(trials / unit * unit));
  }
  if (study.reliability_options.precision)
    text += fmt::format(", and on to ±{:g} %", 100 * *study.reliability_options.precision);
  return text;
}

std::string work_text(const Study& study, const Reliability& found) {
  return crossings_text(study) +
         (found.trials > 0 ? " and " + counted(found.trials, "more bridge") : "") +
         (study.envelope_samples ? ", screened" : "");
}

std::string scheme_text(const Reliability& found) {
  constexpr std::array<std::string_view, scheme_names.size()> titles{
      "Monte Carlo",       "Latin hypercube",     "scrambled Sobol sampling",
      "subset simulation", "importance sampling", "simulations that a surrogate chose"};
  const Scheme scheme = found.failures.scheme;
  const std::vector<SubsetLevel>& levels = found.failures.levels;
  return fmt::format("by {}{}, from {}", name_of(scheme, titles),
                     scheme == Scheme::subset ? " in " + counted(std::ssize(levels), "level") : "",
                     counted(found.evaluations, "bridge"));
}

std::string target_speed_text(const Study& study, const Reliability& found) {
  const auto speed = found.target_kmh(study);
  if (!speed) return "at no speed, as far as this shows";
  return with_line_speed(*speed);
}

std::string remedy_text(const RemedySearch& search, const ImpossibleBridges& impossible) {
  const std::string_view name = name_of(search.remedy, remedy_names);
  const std::string_view unit = search.remedy == Remedy::damping ? "% of critical" : "%";
  if (!search.min_percent &&
      2 * impossible.probability > search.tried.back().second.interval().high)
    return fmt::format("no more {} can help while the distributions give bridges that cannot exist",
                       name);
  if (!search.min_percent)
    return fmt::format("no {} that was tried, up to {:g} {} more, is enough", name,
                       search.tried.back().first, unit);
  if (search.min_percent == 0) return fmt::format("no more {} is needed", name);
  return fmt::format("{} raised by {:g} {} meets the target", name, *search.min_percent, unit);
}

std::string influence_name(const Study& study, const Influence& influence) {
  std::vector<std::string> names;
  names.reserve(influence.inputs.size());
  for (const std::size_t i : influence.inputs)
    names.push_back(study.name_of(study.variables[i].parameter));
  return names.empty() ? "irregularity" : fmt::to_string(fmt::join(names, " + "));
}

std::vector<double> values_at(const Study& study, const DesignPoint& point) {
  std::vector<double> values;
  append_values(study, properties_at(study, point.normals, {}), values);
  return values;
}

std::vector<std::string> warnings_of(const Study& study, const Reliability& found) {
  const ReliabilityOptions& reliability_options = study.reliability_options;
  const Exceedance exceedance = exceedance_of(study, found);
  std::vector<std::string> all = found.warnings;
  if (reliability_options.seeks_rare_failures() &&
      found.failures.scheme != reliability_options.scheme) {
    const bool is_overruled =
        found.failures.is_cross_checked || reliability_options.scheme != Scheme::surrogate;
    all.push_back(fmt::format("method = \"{}\" {}, so the probability is {}",
                              name_of(reliability_options.scheme, scheme_names),
                              is_overruled ? "missed a way of failing" : "gave no sure estimate",
                              scheme_text(found)));
  }
  if (reliability_options.precision && exceedance.probability == 0) {
    all.push_back(
        fmt::format("no bridge failed, so there is a bound and no precision{}",
                    reliability_options.seeks_rare_failures() ? "" : "; try method = \"subset\""));
  } else if (reliability_options.precision &&
             exceedance.precision() > *reliability_options.precision) {
    all.push_back(
        fmt::format("the precision is ±{:.3g} %, short of the {:g} % asked for; raise max_samples",
                    100 * exceedance.precision(), 100 * *reliability_options.precision));
  }
  if (reliability_options.sensitivity_samples > 0 && found.influences.empty())
    all.emplace_back("no random input changes the check, so there are no Sobol indices");
  return all;
}

std::string reliability_lines(const BridgeCase& input, const Reliability& found) {
  const Study& study = input.study;
  if (!study.reliability_options.target_index && !study.resumes_format_1)
    return {};  // a file of samples
  std::string text = labelled("probability", probability_text(exceedance_of(study, found)));
  if (study.limit_state != speed_rules(study))
    text += labelled("of failing", limit_state_text(study));
  if (found.failures.scheme != Scheme::monte_carlo) text += labelled("found", scheme_text(found));
  for (const DesignPoint& point : found.failures.design_points)
    text += labelled("design point", design_point_text(study, point));
  if (const auto& record = found.failures.surrogate; record && record->unseen_samples > 0) {
    text += labelled("surrogate",
                     fmt::format("off by {:.2g} % on {} that it had not seen",
                                 100 * record->error(), counted(record->unseen_samples, "bridge")));
  }
  if (found.surrogate_model)
    text += labelled("to query", fmt::format("{}, with a network case", surrogate_file));
  if (study.reliability_options.target_index && found.target_kmh(study)) {
    text += labelled(
        "target", fmt::format("an index of {:g} is met {}", *study.reliability_options.target_index,
                              target_speed_text(study, found)));
  }
  if (!found.influences.empty())
    text += labelled("driven by", influences_text(study, found.influences));
  for (const RemedySearch& search : found.remedies)
    text += labelled("remedy", remedy_text(search, found.impossible));
  return text;
}

}  // namespace viaduct::bridge
