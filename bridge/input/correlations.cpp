// The key `correlations` of [sampling].
#include "bridge/input/correlations.hpp"

#include <algorithm>
#include <set>

#include "base/names.hpp"
#include "reliability/bisection.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_correlations = 5000;
constexpr std::size_t max_correlated = 200;

std::size_t random_input(const CaseValue& name, const Study& study,
                         std::span<const std::string_view> names) {
  const auto index = find_name(name.text(), names);
  if (!index) {
    name.reject("names {}, which has no distribution; {}", quote(name.text()),
                names.empty() ? "give it one" : suggestion(name.text(), names));
  }
  const auto& distribution = study.variables[*index].distribution;
  if (!distribution || distribution->at(-1) == distribution->at(1)) {
    name.reject("names {}, which {}; remove this pair", quote(name.text()),
                distribution ? "has no spread" : "comes from the file of samples");
  }
  return *index;
}

double of_normals(const CaseValue& coefficient, const Distribution& one,
                  const Distribution& other) {
  const double least = value_correlation(one, other, -1);
  const double most = value_correlation(one, other, 1);
  if (coefficient.number() <= least + 1e-9 || coefficient.number() >= most - 1e-9) {
    coefficient.reject(
        "is {:g}, but for these two distributions must lie between {:.3g} and {:.3g}",
        coefficient.number(), least, most);
  }
  return normal_correlation(one, other, coefficient.number());
}

/// The largest factor on them all that would do.
double possible_share(const std::vector<Correlation>& pairs) {
  const auto is_impossible = [&](double share) {
    std::vector<Correlation> weaker = pairs;
    for (Correlation& pair : weaker) pair.of_normals *= share;
    return Dependence::of(weaker) ? 0.0 : 1.0;
  };
  return where_reaches(is_impossible, 0.5, 0, 1);
}

}  // namespace

void read_correlations(const CaseValue& list, BridgeCase& result) {
  Study& study = result.study;
  const std::vector<std::string> columns = study.variable_names();
  const std::vector<std::string_view> names(columns.begin(), columns.end());
  std::vector<Correlation> pairs;
  std::set<std::pair<std::size_t, std::size_t>> given;
  std::set<std::size_t> inputs;
  for (const CaseValue& item : list.items(max_correlations)) {
    const CaseTable table = item.table({"between", "coefficient"});
    const CaseValue between = table.at("between", R"(["mass_kg_per_m", "EI_Nm2"])");
    const std::vector<CaseValue> both = between.items(2);
    const std::size_t one = random_input(both.front(), study, names);
    const std::size_t other = random_input(both.back(), study, names);
    if (one == other) between.reject("must name two different inputs");
    if (!given.insert(std::minmax(one, other)).second)
      between.reject("names a pair that has a coefficient already; remove one");
    inputs.insert({one, other});
    if (inputs.size() > max_correlated) list.reject("may join at most {} inputs", max_correlated);
    const CaseValue coefficient = table.at("coefficient", "0.5");
    pairs.push_back({one, other,
                     of_normals(coefficient, *study.variables[one].distribution,
                                *study.variables[other].distribution)});
    result.correlations.push_back({{columns[one], columns[other]}, coefficient.number()});
  }
  auto dependence = Dependence::of(pairs);
  if (!dependence) {
    list.reject(
        "contradict each other: their matrix is not positive definite. A pair that is not listed "
        "counts as 0, so add those that the others imply, or weaken all to about {:.0f} %",
        std::floor(100 * possible_share(pairs) - 0.5));
  }
  study.dependence = std::move(*dependence);
}

}  // namespace viaduct::bridge
